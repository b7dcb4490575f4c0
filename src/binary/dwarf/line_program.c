#include "binary/dwarf/line_program.h"

#include <string.h>

#include "binary/dwarf/cursor.h"

/* The program at @offset, from its version on. */
static struct cursor open_program(struct debug_info *info, uint64_t offset, size_t *offset_size)
{
	struct cursor cursor = debug_sections_read(&info->sections, DEBUG_LINE);
	cursor_skip(&cursor, offset);
	uint64_t length = cursor_take_length(&cursor, offset_size);
	if (length < cursor.left)
		cursor.left = length;
	return cursor;
}

unsigned line_program_version(struct debug_info *info, uint64_t offset)
{
	size_t offset_size;
	struct cursor cursor = open_program(info, offset, &offset_size);
	return cursor_take_number(&cursor, 2);
}

/* Reads the description of a table's columns, and gives the form of the paths, or 0. */
static uint64_t take_path_form(struct cursor *header, unsigned *columns)
{
	uint64_t path_form = 0;
	*columns = cursor_take_number(header, 1);
	for (unsigned i = 0; i < *columns; i++) {
		uint64_t content = cursor_take_leb128(header), form = cursor_take_leb128(header);
		if (content == DW_LNCT_path)
			path_form = form;
	}
	return path_form;
}

static bool tables_have_paths(struct cursor header, size_t offset_size)
{
	cursor_skip(&header, 2 + offset_size + 5); /* up to opcode_base */
	cursor_skip(&header, cursor_take_number(&header, 1) - 1);
	unsigned columns;
	uint64_t form = take_path_form(&header, &columns), count = cursor_take_leb128(&header);
	if (!form || columns != 1 || !count)
		return false;
	for (; count && header.left; count--)
		cursor_skip(&header, form == DW_FORM_string
					     ? strnlen((const char *)header.at, header.left) + 1
					     : offset_size);
	return take_path_form(&header, &columns) != 0;
}

bool line_program_is_sound(struct debug_info *info, Dwarf_Die unit)
{
	uint64_t offset;
	size_t offset_size;
	if (!LIBDWARF_IS_OLD || !entry_number(info, unit, DW_AT_stmt_list, &offset))
		return true;
	struct cursor header = open_program(info, offset, &offset_size);
	uint64_t version = cursor_take_number(&header, 2);
	if (version < 5 || (version == 5 && tables_have_paths(header, offset_size)))
		return true;
	debug_info_note_damage(info, ".debug_line is damaged");
	return false;
}

void line_program_find_initial_rows(struct debug_info *info, uint64_t offset, bool *is_initial,
				    size_t count)
{
	size_t offset_size;
	struct cursor program = open_program(info, offset, &offset_size);
	if (cursor_take_number(&program, 2) != 5)
		return;
	cursor_skip(&program, 2); /* the sizes of an address and of a segment selector */
	uint64_t header_length = cursor_take_number(&program, offset_size);
	struct cursor header = program;
	cursor_skip(&program, header_length);
	cursor_skip(&header, 5); /* from minimum_instruction_length to line_range */
	unsigned first_special = cursor_take_number(&header, 1);
	uint8_t operand_counts[UINT8_MAX + 1] = {0};
	for (unsigned opcode = 1; opcode < first_special; opcode++)
		operand_counts[opcode] = cursor_take_number(&header, 1);

	bool has_file = false;
	for (size_t row = 0; row < count && program.left;) {
		unsigned opcode = cursor_take_number(&program, 1);
		if (opcode >= first_special || opcode == DW_LNS_copy) {
			is_initial[row++] = !has_file;
		} else if (opcode == 0) {
			uint64_t length = cursor_take_leb128(&program);
			if (length && program.left && *program.at == DW_LNE_end_sequence) {
				row++;
				has_file = false;
			}
			cursor_skip(&program, length);
		} else if (opcode == DW_LNS_fixed_advance_pc) {
			cursor_skip(&program, 2);
		} else {
			has_file |= opcode == DW_LNS_set_file;
			for (unsigned i = 0; i < operand_counts[opcode]; i++)
				cursor_take_leb128(&program);
		}
	}
}
