#include "binary/dwarf/line_program.h"

#include "binary/elf_section.h"

/* Reading past the end gives zeros. */
struct cursor {
	Elf *elf;
	const uint8_t *at;
	uint64_t left;
};

static void skip(struct cursor *cursor, uint64_t size)
{
	size = size < cursor->left ? size : cursor->left;
	if (size)
		cursor->at += size;
	cursor->left -= size;
}

static uint64_t take_number(struct cursor *cursor, size_t size)
{
	uint64_t number = size <= cursor->left ? elf_read_number(cursor->elf, cursor->at, size) : 0;
	skip(cursor, size);
	return number;
}

static uint64_t take_leb128(struct cursor *cursor)
{
	uint64_t number = 0;
	for (uint64_t shift = 0, byte = 0x80; byte & 0x80; shift += 7) {
		byte = take_number(cursor, 1);
		number |= shift < 64 ? (byte & 0x7f) << shift : 0;
	}
	return number;
}

static Elf_Data *line_section(Elf *elf)
{
	GElf_Shdr header;
	Elf_Scn *section = elf_section_find(elf, ".debug_line", &header);
	if (section)
		return header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0
			       ? NULL
			       : elf_getdata(section, NULL);
	/* This fails, and does no harm, once the section has been unpacked. */
	section = elf_section_find(elf, ".zdebug_line", &header);
	elf_compress_gnu(section, 0, 0);
	return elf_getdata(section, NULL);
}

/* The program at @offset, from its version on. */
static struct cursor open_program(struct debug_info *info, uint64_t offset, size_t *offset_size)
{
	Elf_Data *data = line_section(info->elf);
	struct cursor cursor = {info->elf, data ? data->d_buf : NULL, 0};
	cursor.left = cursor.at ? data->d_size : 0;
	skip(&cursor, offset);
	uint64_t length = take_number(&cursor, 4);
	*offset_size = length == UINT32_MAX ? 8 : 4;
	if (*offset_size == 8)
		length = take_number(&cursor, 8);
	if (length < cursor.left)
		cursor.left = length;
	return cursor;
}

unsigned line_program_version(struct debug_info *info, uint64_t offset)
{
	size_t offset_size;
	struct cursor cursor = open_program(info, offset, &offset_size);
	return take_number(&cursor, 2);
}

void line_program_find_initial_rows(struct debug_info *info, uint64_t offset, bool *is_initial,
				    size_t count)
{
	size_t offset_size;
	struct cursor program = open_program(info, offset, &offset_size);
	if (take_number(&program, 2) != 5)
		return;
	skip(&program, 2); /* the sizes of an address and of a segment selector */
	uint64_t header_length = take_number(&program, offset_size);
	struct cursor header = program;
	skip(&program, header_length);
	skip(&header, 5); /* from minimum_instruction_length to line_range */
	unsigned first_special = take_number(&header, 1);
	uint8_t operand_counts[UINT8_MAX + 1] = {0};
	for (unsigned opcode = 1; opcode < first_special; opcode++)
		operand_counts[opcode] = take_number(&header, 1);

	bool has_file = false;
	for (size_t row = 0; row < count && program.left;) {
		unsigned opcode = take_number(&program, 1);
		if (opcode >= first_special || opcode == DW_LNS_copy) {
			is_initial[row++] = !has_file;
		} else if (opcode == 0) {
			uint64_t length = take_leb128(&program);
			if (length && program.left && *program.at == DW_LNE_end_sequence) {
				row++;
				has_file = false;
			}
			skip(&program, length);
		} else if (opcode == DW_LNS_fixed_advance_pc) {
			skip(&program, 2);
		} else {
			has_file |= opcode == DW_LNS_set_file;
			for (unsigned i = 0; i < operand_counts[opcode]; i++)
				take_leb128(&program);
		}
	}
}
