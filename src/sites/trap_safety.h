/*
 * Debug information may be damaged or plainly wrong, and a trap inside an instruction, or in data
 * that lies among the code, corrupts the program. So an address in the middle of a function gets
 * one only if the code itself shows that an instruction starts there.
 */
#ifndef SITES_TRAP_SAFETY_H
#define SITES_TRAP_SAFETY_H

#include "sites/function_code.h"

/* Set `binary`, and zero the rest. */
struct trap_safety {
	const struct binary *binary;

	uint32_t *next_part; /* by function: its next fragment, or NO_INDEX */
	struct function_code code;
	struct data_in_code data;
};

void trap_safety_deinit(struct trap_safety *safety);

/* Looks at a function of the binary and its fragments, in place of the one before. */
enum of_status trap_safety_examine(struct trap_safety *safety, uint32_t function,
				   struct of_error *err);

/* Whether @address, in that function, can take a trap. */
bool trap_safety_allows(const struct trap_safety *safety, uint64_t address);
/* The length of the padding at @address, if no jump leads to it and no code runs into it; or 0. */
uint8_t trap_safety_padding(const struct trap_safety *safety, uint64_t address);
/* Whether address + 1 is inside the instruction at @address. */
bool trap_safety_guards_next_byte(const struct trap_safety *safety, uint64_t address);

#endif
