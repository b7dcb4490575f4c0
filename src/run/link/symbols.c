#include "run/link/symbols.h"

#include "binary/elf_section.h"

bool symbol_table_open(Elf *elf, struct symbol_table *table)
{
	*table = (struct symbol_table){.elf = elf};
	if (elf_getshdrnum(elf, &table->section_count) != 0 ||
	    elf_getshdrstrndx(elf, &table->section_strings) != 0)
		return false;
	GElf_Shdr header = {0};
	if (table->section_count >= SHN_LORESERVE)
		table->large_indexes =
			elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB_SHNDX, &header), NULL);
	table->symbols = elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB, &header), NULL);
	table->strings = header.sh_link;
	return table->symbols != NULL;
}

bool symbol_table_next(const struct symbol_table *table, int *index, struct definition *out)
{
	GElf_Sym symbol;
	Elf32_Word large = 0;
	while (gelf_getsymshndx(table->symbols, table->large_indexes, ++*index, &symbol, &large)) {
		unsigned type = GELF_ST_TYPE(symbol.st_info);
		size_t section = symbol.st_shndx == SHN_XINDEX	   ? large
				 : symbol.st_shndx < SHN_LORESERVE ? symbol.st_shndx
								   : 0;
		if (!section || section >= table->section_count ||
		    (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE))
			continue;
		*out = (struct definition){elf_strptr(table->elf, table->strings, symbol.st_name),
					   section, symbol.st_value, symbol.st_size,
					   type != STT_NOTYPE};
		if (out->name && *out->name)
			return true;
	}
	return false;
}

const char *symbol_table_section(const struct symbol_table *table, size_t index, uint64_t *size)
{
	GElf_Shdr header = {0};
	const char *name = gelf_getshdr(elf_getscn(table->elf, index), &header)
				   ? elf_strptr(table->elf, table->section_strings, header.sh_name)
				   : NULL;
	if (size)
		*size = header.sh_size;
	return name ? name : "";
}
