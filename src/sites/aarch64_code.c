/*
 * Where AArch64 instructions may get a trap: at any fourth byte, but for data and for the stretch
 * from an exclusive load to its store, which a trap would make fail. The assembler marks data with
 * the symbols `$d` and `$x`. As those may have been stripped, what the function loads is left too.
 */
#include <gelf.h>

#include "base/bytes.h"
#include "binary/elf_file.h"
#include "binary/elf_section.h"
#include "sites/function_code.h"

enum {
	WORD = 4,
	LONGEST_EXCLUSIVE_STRETCH = 128, /* in bytes; the architecture promises nothing for more */
};

static int by_address(const void *a, const void *b)
{
	const struct mapping_symbol *one = a, *other = b;
	return COMPARE(one->address, other->address)
		       ?: COMPARE(one->starts_data, other->starts_data);
}

static enum of_status add_mapping_symbols(Elf *elf, struct data_in_code *data, struct of_error *err)
{
	GElf_Shdr table, section;
	Elf_Data *symbols = elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB, &table), NULL);
	GElf_Sym symbol;
	for (int i = 1; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = elf_strptr(elf, table.sh_link, symbol.st_name);
		if (!name || name[0] != '$' || (name[1] != 'd' && name[1] != 'x') ||
		    (name[2] && name[2] != '.'))
			continue;
		/* The `$d` of a debug section has an address that means nothing. */
		if (gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &section) &&
		    !(section.sh_flags & SHF_EXECINSTR))
			continue;
		struct mapping_symbol found = {symbol.st_value, name[1] == 'd'};
		TRY(ARRAY_PUSH(data->symbols, found, err));
	}
	return OF_OK;
}

enum of_status aarch64_find_data(const struct binary *binary, struct data_in_code *data,
				 struct of_error *err)
{
	TRY(add_mapping_symbols(binary->elf, data, err));
	if (binary->debug_elf)
		TRY(add_mapping_symbols(binary->debug_elf, data, err));
	ARRAY_SORT(data->symbols, by_address);
	return OF_OK;
}

/* LDXR, STXR and their kin. CASP differs from the pairs among them only in its top bit. */
static bool is_exclusive(uint32_t word)
{
	return (word & 0x3fa00000) == 0x08000000 || (word & 0xbfa00000) == 0x88200000;
}

static bool is_exclusive_load(uint32_t word)
{
	return is_exclusive(word) && word & 1 << 22;
}

/* B, BR and RET. */
static bool never_falls_through(uint32_t word)
{
	return (word & 0xfc000000) == 0x14000000 || (word & 0xfe200000) == 0xd6000000;
}

static bool is_breakpoint(uint32_t word)
{
	return (word & 0xffe0001f) == 0xd4200000;
}

/* The store may lie apart from its load, so each of them protects its own side of a jump. */
static void protect_exclusive(const struct code_part *part, uint8_t *marks, uint64_t from)
{
	if (is_exclusive_load(load_le32(part->bytes + from))) {
		for (uint64_t at = from + WORD;
		     at + WORD <= part->size && at - from <= LONGEST_EXCLUSIVE_STRETCH;
		     at += WORD) {
			uint32_t word = load_le32(part->bytes + at);
			marks[at] |= MARK_NO_TRAP;
			if (is_exclusive(word) || never_falls_through(word))
				break;
		}
		return;
	}
	marks[from] |= MARK_NO_TRAP;
	for (uint64_t at = from; at && from - at < LONGEST_EXCLUSIVE_STRETCH;) {
		at -= WORD;
		uint32_t word = load_le32(part->bytes + at);
		if (is_exclusive(word) || never_falls_through(word))
			break;
		marks[at] |= MARK_NO_TRAP;
	}
}

/* LDR (literal), of 4, 8 or 16 bytes. */
static void protect_literal(struct function_code *code, uint64_t address, uint32_t word)
{
	if ((word & 0x3b000000) != 0x18000000)
		return;
	int64_t distance = (int64_t)((int32_t)(word << 8) >> 13) * WORD;
	unsigned size_code = word >> 30;
	unsigned size = size_code == 1 ? 8 : size_code == 2 && word & 1 << 26 ? 16 : 4;
	for (unsigned at = 0; at < size; at += WORD) {
		uint8_t *mark = code_mark_at(code, address + distance + at);
		if (mark)
			*mark |= MARK_NO_TRAP;
	}
}

static void mark_part(struct function_code *code, const struct code_part *part,
		      const struct data_in_code *data)
{
	const struct mapping_symbol *symbols = data->symbols.items;
	size_t next = FIRST_WHERE(i, data->symbols.count, symbols[i].address >= part->address);
	uint8_t *marks = code->marks.items + part->first_mark;
	bool is_data = false;
	for (uint64_t at = 0; at + WORD <= part->size; at += WORD) {
		/* Data may start and end within one word. */
		bool has_data = false;
		for (; next < data->symbols.count &&
		       symbols[next].address < part->address + at + WORD;
		     next++)
			has_data |= is_data = symbols[next].starts_data;
		if (is_data || has_data)
			continue;
		uint32_t word = load_le32(part->bytes + at);
		marks[at] |= MARK_START | (is_breakpoint(word) ? MARK_NO_TRAP : 0);
		marks[at + 1] |= MARK_INSIDE;
		if (is_exclusive(word))
			protect_exclusive(part, marks, at);
		protect_literal(code, part->address + at, word);
	}
}

enum of_status aarch64_mark_code(struct function_code *code, const struct data_in_code *data,
				 struct of_error *err)
{
	(void)err;
	ARRAY_EACH (part, code->parts)
		if (part->address % WORD == 0)
			mark_part(code, part, data);
	return OF_OK;
}
