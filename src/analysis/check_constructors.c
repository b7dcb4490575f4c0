#include "analysis/check_constructors.h"

#include <gelf.h>
#include <string.h>

static void mark(const struct binary *binary, uint64_t address, bool *marks)
{
	uint32_t index = binary_find_address(binary, address);
	if (index != NO_INDEX)
		marks[index] = true;
}

static void mark_stored(const struct binary *binary, const Elf_Data *array, bool *marks)
{
	bool is_wide = gelf_getclass(binary->elf) == ELFCLASS64;
	size_t width = is_wide ? sizeof(uint64_t) : sizeof(uint32_t);
	if (!array || !array->d_buf)
		return;
	for (size_t at = 0; at + width <= array->d_size; at += width) {
		uint64_t wide = 0;
		uint32_t narrow = 0;
		memcpy(is_wide ? (void *)&wide : (void *)&narrow, (const char *)array->d_buf + at,
		       width);
		mark(binary, wide | narrow, marks);
	}
}

/* lld leaves the array of a PIE empty, for the loader to fill in. */
static void mark_relocated(const struct binary *binary, const GElf_Shdr *array, bool *marks)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		GElf_Shdr header;
		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA)
			continue;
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
	for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
		GElf_Shdr header;
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_INIT_ARRAY) {
			mark_stored(binary, elf_getdata(section, NULL), grouped);
			mark_relocated(binary, &header, grouped);
			break;
		}
	}
	size_t count = binary->functions.count;
	for (size_t i = 0; i < count; i++)
		grouped[i] &= (i > 0 && grouped[i - 1]) || (i + 1 < count && grouped[i + 1]);
}
