#include "trace/qtrace/instruction.h"

#include <stdbool.h>

static enum block_ending arm_instruction_ending(uint32_t word)
{
	if (word >> 28 == 0xf) {
		if ((word & 0x0e000000) == 0x0a000000) /* blx label */
			return ENDS_IN_CALL;
		return (word & 0x0e50ffff) == 0x08100a00 /* rfe */ ? ENDS_EXCEPTION : ENDS_PLAINLY;
	}
	if ((word & 0x0e000000) == 0x0a000000) /* bl, b */
		return word & 1 << 24 ? ENDS_IN_CALL : ENDS_IN_JUMP;
	if ((word & 0x0fffffd0) == 0x012fff10) /* blx, bx */
		return word & 1 << 5 ? ENDS_IN_CALL : ENDS_INDIRECTLY;
	if ((word & 0x0e108000) == 0x08108000) /* ldm {pc}^, ldm {pc} */
		return word & 1 << 22 ? ENDS_EXCEPTION : ENDS_INDIRECTLY;
	if ((word & 0x0c10f000) == 0x0410f000) /* ldr pc */
		return ENDS_INDIRECTLY;
	bool has_no_result = (word & 0x01800000) == 0x01000000;	 /* cmp, tst, msr */
	if ((word & 0x0c00f000) == 0x0000f000 && !has_no_result) /* movs pc, mov pc, add pc */
		return word & 1 << 20 ? ENDS_EXCEPTION : ENDS_INDIRECTLY;
	return ENDS_PLAINLY;
}

enum block_ending arm_ending(uint32_t previous, uint32_t last)
{
	enum block_ending ending = arm_instruction_ending(last);
	bool sets_link = (previous & 0x0fffffff) == 0x01a0e00f || /* mov lr, pc */
			 (previous & 0x0f3ff000) == 0x020fe000;	  /* adr lr */
	return sets_link && (ending == ENDS_IN_JUMP || ending == ENDS_INDIRECTLY) ? ENDS_IN_CALL
										  : ending;
}

enum block_ending thumb_ending(uint32_t last)
{
	uint32_t half = (last >> 4 & 0xfff0) | (last & 0xf);
	if (half >= 0xe800 || (half & 0xff87) == 0x4780) /* bl, blx */
		return ENDS_IN_CALL;
	if (half >= 0xe000 || (half >= 0xd000 && half < 0xde00)) /* b */
		return ENDS_IN_JUMP;
	if (half >> 8 == 0xbd || (half & 0xff87) == 0x4700 || /* pop {pc}, bx */
	    (half & 0xfd87) == 0x4487)			      /* add pc, mov pc */
		return ENDS_INDIRECTLY;
	return ENDS_PLAINLY;
}
