#include "analysis/check/constructors.h"

#include <gelf.h>
#include <string.h>

#include "binary/elf_section.h"

static void mark(const struct binary *binary, uint64_t address, bool *marks)
{
	uint32_t index = binary_find_address(binary, address);
	if (index != NO_INDEX)
		marks[index] = true;
}

static void mark_stored(const struct binary *binary, const Elf_Data *array, bool *marks)
{
	size_t width = gelf_fsize(binary->elf, ELF_T_ADDR, 1, EV_CURRENT);
	const uint8_t *bytes = array ? array->d_buf : NULL;
	for (size_t at = 0; bytes && at + width <= array->d_size; at += width)
		mark(binary, elf_read_number(binary->elf, bytes + at, width), marks);
}

/* lld leaves the array of a PIE empty, for the loader to fill in. */
static void mark_relocated(const struct binary *binary, const GElf_Shdr *array, bool *marks)
{
	GElf_Shdr header;
	for (Elf_Scn *section = NULL;
	     (section = elf_section_next(binary->elf, section, SHT_RELA, &header));) {
		Elf_Data *table = elf_getdata(section, NULL);
		GElf_Rela relocation;
		for (int i = 0; gelf_getrela(table, i, &relocation); i++)
			if (relocation.r_offset - array->sh_addr < array->sh_size &&
			    GELF_R_SYM(relocation.r_info) == STN_UNDEF)
				mark(binary, relocation.r_addend, marks);
	}
}

void find_grouped_constructors(const struct binary *binary, bool *grouped)
{
	GElf_Shdr header;
	Elf_Scn *array = elf_section_next(binary->elf, NULL, SHT_INIT_ARRAY, &header);
	if (!array)
		return;
	mark_stored(binary, elf_rawdata(array, NULL), grouped);
	mark_relocated(binary, &header, grouped);
	size_t count = binary->functions.count;
	for (size_t i = 0; i < count; i++)
		grouped[i] &= (i > 0 && grouped[i - 1]) || (i + 1 < count && grouped[i + 1]);
}
