#include "binary/data.h"

#include "base/text.h"
#include "binary/elf_section.h"

const struct section *binary_read_only_data(const struct binary *binary)
{
	ARRAY_EACH (section, binary->sections)
		if (section->size && text_equals(section->name, READ_ONLY_SECTION))
			return section;
	return NULL;
}

static int by_address(const void *left, const void *right)
{
	const struct data_object *a = left, *b = right;
	return a->address != b->address ? COMPARE(a->address, b->address)
					: strcmp(a->name, b->name);
}

enum of_status binary_read_objects(const struct binary *binary, data_object_array *objects,
				   struct of_error *err)
{
	GElf_Shdr header;
	Elf *elf = binary->elf;
	if (elf && !elf_section_next(elf, NULL, SHT_SYMTAB, &header))
		elf = binary->debug_elf;
	if (!elf)
		return OF_OK;
	Elf_Data *symbols = elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB, &header), NULL);
	const struct section *data = binary_read_only_data(binary);
	GElf_Sym symbol;
	for (int i = 1; gelf_getsym(symbols, i, &symbol); i++) {
		if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || !symbol.st_size ||
		    symbol.st_shndx == SHN_UNDEF || symbol.st_shndx == SHN_ABS)
			continue;
		uint64_t offset = data ? symbol.st_value - data->address : 0;
		struct data_object object = {elf_strptr(elf, header.sh_link, symbol.st_name),
					     symbol.st_value, symbol.st_size,
					     data && offset < data->size &&
						     symbol.st_size <= data->size - offset};
		if (object.name && *object.name)
			TRY(ARRAY_PUSH(*objects, object, err));
	}
	ARRAY_SORT(*objects, by_address);
	return OF_OK;
}
