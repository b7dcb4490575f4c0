/* Just enough of x86-64 to find where an instruction ends and where it holds an address. */
#ifndef NAMES_LOOKUP_X86_H
#define NAMES_LOOKUP_X86_H

#include <stddef.h>
#include <stdint.h>

/* The fields are four bytes long. Their offsets are 0 if the instruction has no such field. */
struct x86_instruction {
	unsigned length;
	unsigned relative_at; /* counted from the end of the instruction */
	unsigned displacement_at;
	unsigned immediate_at;
};

/* Bytes that are no instruction give one of length 1 or more, and never more than @available. */
struct x86_instruction x86_decode(const uint8_t *code, size_t available);

#endif
