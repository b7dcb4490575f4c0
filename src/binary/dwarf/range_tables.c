#include "binary/dwarf/range_tables.h"

enum {
	HEADER_SIZE = 8 /* from the version to the count of offsets */
};

static bool table_is_sound(struct cursor table, size_t offset_size)
{
	if (table.left < HEADER_SIZE || cursor_take_number(&table, 2) != 5)
		return false;
	unsigned address_size = cursor_take_number(&table, 1);
	unsigned selector_size = cursor_take_number(&table, 1);
	uint64_t count = cursor_take_number(&table, 4), size = table.left;
	if ((address_size != 4 && address_size != 8) || selector_size || count > size / offset_size)
		return false;
	while (count--)
		if (cursor_take_number(&table, offset_size) >= size)
			return false;
	return true;
}

bool range_tables_are_sound(struct cursor section)
{
	while (section.left) {
		size_t offset_size;
		uint64_t length = cursor_take_length(&section, &offset_size);
		if (length > section.left ||
		    !table_is_sound((struct cursor){section.elf, section.at, length}, offset_size))
			return false;
		cursor_skip(&section, length);
	}
	return true;
}
