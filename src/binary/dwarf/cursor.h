/* The bytes of a DWARF section, for the little that is not left to libdwarf. */
#ifndef BINARY_DWARF_CURSOR_H
#define BINARY_DWARF_CURSOR_H

#include <libelf.h>
#include <stddef.h>
#include <stdint.h>

/* Reading past the end gives zeros. */
struct cursor {
	Elf *elf;
	const uint8_t *at;
	uint64_t left;
};

void cursor_skip(struct cursor *cursor, uint64_t size);
uint64_t cursor_take_number(struct cursor *cursor, size_t size);
uint64_t cursor_take_leb128(struct cursor *cursor);
/* The length that starts a unit, whose form also gives the size of the unit's offsets. */
uint64_t cursor_take_length(struct cursor *cursor, size_t *offset_size);

#endif
