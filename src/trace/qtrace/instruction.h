/* What the last instruction of a block can do to the call stack. Conditions are ignored. */
#ifndef TRACE_QTRACE_INSTRUCTION_H
#define TRACE_QTRACE_INSTRUCTION_H

#include <stdint.h>

/* From ENDS_IN_CALL on, the stack can change although the function does not. */
enum block_ending {
	ENDS_PLAINLY,
	ENDS_IN_JUMP,
	ENDS_IN_CALL,
	ENDS_INDIRECTLY, /* a return, or a jump through a register or a table */
	ENDS_EXCEPTION,	 /* a return from one */
};

/* Each takes words as qtrace.static has them. @previous is 0 in a block of one instruction. */
enum block_ending arm_ending(uint32_t previous, uint32_t last);
enum block_ending thumb_ending(uint32_t last);

#endif
