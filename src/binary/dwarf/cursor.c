#include "binary/dwarf/cursor.h"

#include "binary/elf_section.h"

void cursor_skip(struct cursor *cursor, uint64_t size)
{
	size = size < cursor->left ? size : cursor->left;
	if (size)
		cursor->at += size;
	cursor->left -= size;
}

uint64_t cursor_take_number(struct cursor *cursor, size_t size)
{
	uint64_t number = size <= cursor->left ? elf_read_number(cursor->elf, cursor->at, size) : 0;
	cursor_skip(cursor, size);
	return number;
}

uint64_t cursor_take_leb128(struct cursor *cursor)
{
	uint64_t number = 0;
	for (uint64_t shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
		byte = cursor_take_number(cursor, 1);
		number |= shift < 64 ? (byte & 0x7f) << shift : 0;
	}
	return number;
}

uint64_t cursor_take_length(struct cursor *cursor, size_t *offset_size)
{
	uint64_t length = cursor_take_number(cursor, 4);
	*offset_size = length == UINT32_MAX ? 8 : 4;
	return *offset_size == 8 ? cursor_take_number(cursor, 8) : length;
}
