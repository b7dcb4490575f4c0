#include "binary/elf_section.h"

#include "base/text.h"

Elf_Scn *elf_section_find(Elf *elf, const char *name, GElf_Shdr *header)
{
	size_t names;
	if (elf_getshdrstrndx(elf, &names) != 0)
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
		    text_equals(elf_strptr(elf, names, header->sh_name), name))
			return section;
	return NULL;
}

Elf_Scn *elf_section_next(Elf *elf, Elf_Scn *section, unsigned type, GElf_Shdr *header)
{
	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) && header->sh_type == type)
			break;
	return section;
}

bool elf_section_has_text(Elf *elf, const char *name, const char *text)
{
	const Elf_Data *data = elf_rawdata(elf_section_find(elf, name, &(GElf_Shdr){0}), NULL);
	return data && data->d_buf &&
	       (!text || memmem(data->d_buf, data->d_size, text, strlen(text)));
}

bool elf_has_dwarf(Elf *elf)
{
	GElf_Shdr header;
	return elf_section_find(elf, ".debug_info", &header) ||
	       elf_section_find(elf, ".zdebug_info", &header);
}

uint64_t elf_read_number(Elf *elf, const uint8_t *bytes, size_t size)
{
	const char *identity = elf_getident(elf, NULL);
	bool big_endian = identity && identity[EI_DATA] == ELFDATA2MSB;
	uint64_t number = 0;
	for (size_t i = 0; i < size; i++)
		number = number << 8 | bytes[big_endian ? i : size - 1 - i];
	return number;
}
