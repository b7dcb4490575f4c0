#include "binary/image.h"

#include "base/digest.h"
#include "base/text.h"
#include "binary/elf_section.h"

static uint64_t add_content(uint64_t digest, const struct binary *binary,
			    const struct section *section)
{
	const uint8_t *bytes =
		section->in_file ? binary_bytes(binary, section->address, section->size) : NULL;
	return bytes ? digest_add_bytes(digest, bytes, section->size) : digest;
}

static uint64_t add_string(uint64_t digest, Elf *elf, size_t table, size_t offset)
{
	const char *text = elf_strptr(elf, table, offset);
	return text ? digest_add_bytes(digest, text, strlen(text)) : digest;
}

/* The run path lies among these names, and leaves no mark there when it is removed. */
static uint64_t add_dynamic_names(uint64_t digest, Elf *elf)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(elf_section_next(elf, NULL, SHT_DYNSYM, &header), NULL);
	GElf_Sym symbol;
	for (int i = 0; data && gelf_getsym(data, i, &symbol); i++)
		digest = add_string(digest, elf, header.sh_link, symbol.st_name);
	data = elf_getdata(elf_section_next(elf, NULL, SHT_DYNAMIC, &header), NULL);
	GElf_Dyn entry;
	for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++)
		if (entry.d_tag == DT_NEEDED || entry.d_tag == DT_SONAME)
			digest = add_string(digest, elf, header.sh_link, entry.d_un.d_val);
	return digest;
}

uint64_t binary_image_digest(const struct binary *binary)
{
	uint64_t digest = NO_IMAGE;
	if (!binary->elf || !binary->sections.count)
		return digest;
	ARRAY_EACH (section, binary->sections) {
		digest = digest_add(digest_add(digest, section->address), section->size);
		if (!text_equals(section->name, ".dynamic") &&
		    !text_equals(section->name, ".dynstr"))
			digest = add_content(digest, binary, section);
	}
	return add_dynamic_names(digest, binary->elf);
}

uint64_t binary_code_digest(const struct binary *binary)
{
	uint64_t digest = NO_IMAGE;
	ARRAY_EACH (section, binary->sections)
		if (section->executable)
			digest = add_content(digest, binary, section);
	return digest;
}
