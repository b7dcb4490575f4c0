/*
 * Without -ffunction-sections, gcc puts constructors, `main` and the statics that only they call in
 * `.text.startup`. clang always puts the initialisers of C++ statics there, with their helpers.
 */
#include "sections/initialisers.h"

#include "base/text.h"
#include "binary/elf_section.h"
#include "names/symbol.h"

static void mark(const struct binary *binary, uint64_t address, bool *marks)
{
	uint32_t index = binary_find_start(binary, binary_code_address(binary, address));
	if (index != NO_INDEX)
		marks[index] = true;
}

/* Returns whether every pointer was there. */
static bool mark_stored(const struct binary *binary, const Elf_Data *array, bool *marks)
{
	size_t width = gelf_fsize(binary->elf, ELF_T_ADDR, 1, EV_CURRENT);
	const uint8_t *bytes = array ? array->d_buf : NULL;
	bool is_whole = true;
	for (size_t at = 0; bytes && at + width <= array->d_size; at += width) {
		uint64_t address = elf_read_number(binary->elf, bytes + at, width);
		is_whole &= address != 0;
		mark(binary, address, marks);
	}
	return is_whole;
}

/* lld leaves the array of a PIE empty, for the loader to fill in. */
static void mark_relocated(const struct binary *binary, const GElf_Shdr *array, bool *marks)
{
	size_t missing = array->sh_size / gelf_fsize(binary->elf, ELF_T_ADDR, 1, EV_CURRENT);
	GElf_Shdr header;
	for (Elf_Scn *section = NULL;
	     (section = elf_section_next(binary->elf, section, SHT_RELA, &header));) {
		Elf_Data *table = elf_getdata(section, NULL);
		GElf_Rela relocation;
		for (int i = 0; missing && gelf_getrela(table, i, &relocation); i++) {
			if (relocation.r_offset - array->sh_addr >= array->sh_size)
				continue;
			missing--;
			if (GELF_R_SYM(relocation.r_info) == STN_UNDEF)
				mark(binary, relocation.r_addend, marks);
		}
	}
}

/* Gives @flag to the constructor at @index and to its helpers, on the side that @step goes to. */
static void mark_helpers(struct facts *facts, uint32_t index, int step, uint8_t flag)
{
	const struct function *functions = facts->binary->functions.items;
	facts->flags[index] |= flag;
	for (uint32_t i = index + step;
	     i < facts->binary->functions.count && !(facts->flags[i] & flag) &&
	     name_parse(functions[i].name).initialiser;
	     i += step)
		facts->flags[i] |= flag;
}

/* gcc may have put the statics between the constructor and the next, or `main`, in its section. */
static void guess_neighbours(struct facts *facts, const bool *is_constructor, uint32_t index,
			     int step)
{
	const struct function *functions = facts->binary->functions.items;
	const char *file = functions[index].file;
	for (uint32_t i = index + step; i < facts->binary->functions.count; i += step) {
		bool is_startup = is_constructor[i] || text_equals(functions[i].name, "main");
		if (!is_startup && (!file || functions[i].file != file))
			return;
		for (uint32_t k = i; is_startup && k != index - step; k -= step)
			facts->flags[k] |= GUESS_INITIALISER;
		if (is_startup)
			return;
	}
}

void facts_from_init_array(struct facts *facts, bool *is_constructor)
{
	const struct binary *binary = facts->binary;
	GElf_Shdr header;
	Elf_Scn *array =
		binary->elf ? elf_section_next(binary->elf, NULL, SHT_INIT_ARRAY, &header) : NULL;
	if (!array)
		return;
	if (!mark_stored(binary, elf_rawdata(array, NULL), is_constructor))
		mark_relocated(binary, &header, is_constructor);
	bool has_clang_code = elf_section_has_text(binary->elf, ".comment", "clang version");
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		if (!is_constructor[i])
			continue;
		enum name_initialiser kind =
			name_parse(binary->functions.items[i].name).initialiser;
		bool is_clangs = has_clang_code && kind != INITIALISER_OF_GCC;
		for (int step = -1; step <= 1; step += 2) {
			if (kind)
				mark_helpers(facts, i, step,
					     is_clangs ? FACT_CLANG_INITIALISER
						       : GUESS_INITIALISER);
			guess_neighbours(facts, is_constructor, i, step);
		}
	}
}
