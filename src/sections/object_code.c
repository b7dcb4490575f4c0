#include "sections/object_code.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"
#include "binary/elf_section.h"

enum {
	/* A linker fills in an operand, and may rewrite the instruction that it belongs to. */
	CHANGED_BEFORE_RELOCATION = 4,
	CHANGED_FROM_RELOCATION = 8,
	MOST_NAMESAKES = 64, /* it keeps a search short */
};

static void mark_relocated(Elf *elf, size_t section, bool *is_changed, uint64_t size)
{
	for (Elf_Scn *table = NULL; (table = elf_nextscn(elf, table));) {
		GElf_Shdr header;
		if (!gelf_getshdr(table, &header) || header.sh_info != section ||
		    (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
			continue;
		Elf_Data *entries = elf_getdata(table, NULL);
		GElf_Rela with_addend;
		GElf_Rel plain;
		for (int i = 0;
		     header.sh_type == SHT_RELA ? gelf_getrela(entries, i, &with_addend) != NULL
						: gelf_getrel(entries, i, &plain) != NULL;
		     i++) {
			uint64_t at =
				header.sh_type == SHT_RELA ? with_addend.r_offset : plain.r_offset;
			for (uint64_t k = at - MIN(at, CHANGED_BEFORE_RELOCATION);
			     k < size && k < at + CHANGED_FROM_RELOCATION; k++)
				is_changed[k] = true;
		}
	}
}

static enum of_status is_linked_at(const struct binary *binary, Elf *elf, size_t section,
				   uint64_t address, bool *out, struct of_error *err)
{
	const Elf_Data *code = elf_rawdata(elf_getscn(elf, section), NULL);
	const uint8_t *linked = code ? binary_bytes(binary, address, code->d_size) : NULL;
	*out = linked && code->d_buf;
	if (!*out)
		return OF_OK;
	AUTO_FREE bool *is_changed = NULL;
	TRY(ALLOCATE(is_changed, code->d_size, err));
	mark_relocated(elf, section, is_changed, code->d_size);
	for (size_t i = 0; *out && i < code->d_size; i++)
		*out = is_changed[i] || linked[i] == ((const uint8_t *)code->d_buf)[i];
	return OF_OK;
}

struct object {
	Elf *elf;
	const char *name;
	uint8_t mark;
	bool is_for_this_machine;
	size_t section_names;
};

/* A function of the binary with the name of @symbol shows where its section would start. */
static enum of_status search_by_symbol(struct object_search *search, const struct object *object,
				       const GElf_Sym *symbol, const char *name,
				       struct of_error *err)
{
	struct facts *facts = search->facts;
	const struct name_use *use = binary_find_name(facts->binary, name);
	GElf_Shdr header;
	if (!use || !gelf_getshdr(elf_getscn(object->elf, symbol->st_shndx), &header))
		return OF_OK;
	struct map_row row = {
		.name = elf_strptr(object->elf, object->section_names, header.sh_name),
		.object = object->name,
		.size = header.sh_size};
	if (search->skips_function_sections && row.name && text_after(row.name, ".text.") &&
	    (text_ends_with(row.name, name) || strstr(row.name, "._Z")))
		return OF_OK;
	for (int tried = 0; use && row.name && tried < MOST_NAMESAKES;
	     tried++, use = binary_next_use(facts->binary, use)) {
		const struct function *function = &facts->binary->functions.items[use->function];
		if (search->named)
			search->named[use->function] |= object->mark;
		if (facts_has_row(facts, use->function, row.size) || !object->is_for_this_machine ||
		    (symbol->st_size && symbol->st_size != function->size))
			continue;
		bool is_there;
		row.address =
			function->address - binary_code_address(facts->binary, symbol->st_value);
		TRY(is_linked_at(facts->binary, object->elf, symbol->st_shndx, row.address,
				 &is_there, err));
		if (!is_there)
			continue;
		TRY(arena_string(facts->arena, row.name, &row.name, err));
		TRY(facts_add_row(facts, row, search->is_users ? 0 : FACT_TOOLCHAIN, err));
	}
	return OF_OK;
}

enum of_status object_search_run(struct object_search *search, Elf *elf, const char *object,
				 uint8_t mark, struct of_error *err)
{
	struct object found = {.elf = elf, .name = object, .mark = mark};
	GElf_Ehdr file;
	if (!gelf_getehdr(elf, &file) || elf_getshdrstrndx(elf, &found.section_names) != 0)
		return OF_OK;
	found.is_for_this_machine = file.e_machine == search->facts->binary->machine;
	GElf_Shdr header;
	Elf_Data *symbols = elf_getdata(elf_section_next(elf, NULL, SHT_SYMTAB, &header), NULL);
	GElf_Sym symbol;
	for (int i = 1; symbols && gelf_getsym(symbols, i, &symbol); i++) {
		unsigned type = GELF_ST_TYPE(symbol.st_info);
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
		if (name && symbol.st_shndx != SHN_UNDEF &&
		    (type == STT_FUNC || type == STT_GNU_IFUNC))
			TRY(search_by_symbol(search, &found, &symbol, name, err));
	}
	return OF_OK;
}
