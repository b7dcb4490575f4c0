/* Just enough of x86-64 to find where an instruction ends and where it holds an address. */
#ifndef NAMES_LOOKUP_X86_H
#define NAMES_LOOKUP_X86_H

#include <stddef.h>
#include <stdint.h>

/* Where the processor goes after an instruction. */
enum x86_flow {
	X86_UNKNOWN, /* it is cut short, or this decoder cannot be sure of its length */
	X86_PLAIN,
	X86_BRANCH, /* conditional. This and the next two end in the distance to their target */
	X86_JUMP,
	X86_CALL,
	X86_INDIRECT_JUMP,
	X86_INDIRECT_CALL,
	X86_END, /* a return, or a trap that compilers put where nothing follows */
};

/* The fields are four bytes long. Their offsets are 0 if the instruction has no such field. */
struct x86_instruction {
	unsigned length;
	unsigned relative_at; /* counted from the end of the instruction */
	unsigned displacement_at;
	unsigned immediate_at;
	enum x86_flow flow;
};

/* Bytes that are no instruction give one of length 1 or more, and never more than @available. */
struct x86_instruction x86_decode(const uint8_t *code, size_t available);

#endif
