#include "binary/elf_versions.h"

#include <stdlib.h>

#include "base/text.h"
#include "binary/elf_section.h"

enum {
	VERSION_IS_HIDDEN = 0x8000, /* it is not the default */
};

struct versions {
	Elf *elf;
	Elf_Data *symbols, *numbers;
	size_t string_section;
	text_array names; /* by number */
	struct id_table hidden_names;
};

/* A defined function of the dynamic symbol table. */
struct versioned_symbol {
	GElf_Sym raw;
	const char *name, *version;
	bool is_hidden;
};

static void versions_deinit(struct versions *versions)
{
	free(versions->names.items);
	id_table_deinit(&versions->hidden_names);
}

static enum of_status read_version_names(struct versions *versions, struct of_error *err)
{
	GElf_Shdr header;
	Elf_Data *data =
		elf_getdata(elf_section_next(versions->elf, NULL, SHT_GNU_verdef, &header), NULL);
	GElf_Verdef version = {.vd_next = 1};
	GElf_Verdaux name;
	for (size_t at = 0; data && version.vd_next && at < data->d_size; at += version.vd_next) {
		if (!gelf_getverdef(data, at, &version) ||
		    !gelf_getverdaux(data, at + version.vd_aux, &name))
			break;
		TRY(ARRAY_EXTEND(versions->names, (size_t)version.vd_ndx + 1, err));
		if (!(version.vd_flags & VER_FLG_BASE))
			versions->names.items[version.vd_ndx] =
				elf_strptr(versions->elf, header.sh_link, name.vda_name);
	}
	return OF_OK;
}

/* Moves *@index to the next function that has a version. False if there is none. */
static bool next_symbol(const struct versions *versions, int *index,
			struct versioned_symbol *symbol)
{
	GElf_Versym number;
	while (gelf_getversym(versions->numbers, ++*index, &number) &&
	       gelf_getsym(versions->symbols, *index, &symbol->raw)) {
		symbol->is_hidden = number & VERSION_IS_HIDDEN;
		number &= ~VERSION_IS_HIDDEN;
		symbol->version =
			number < versions->names.count ? versions->names.items[number] : NULL;
		symbol->name =
			elf_strptr(versions->elf, versions->string_section, symbol->raw.st_name);
		if (symbol->version && symbol->name && symbol->raw.st_shndx != SHN_UNDEF &&
		    GELF_ST_TYPE(symbol->raw.st_info) == STT_FUNC && symbol->raw.st_size)
			return true;
	}
	return false;
}

static enum of_status add_alias(struct binary *binary, const struct versioned_symbol *symbol,
				code_symbol_array *symbols, struct of_error *err)
{
	struct function code = {.address = binary_code_address(binary, symbol->raw.st_value)};
	if (!binary_section_of(binary, &code))
		return OF_OK;
	struct code_symbol alias = {
		.address = code.address, .size = symbol->raw.st_size, .is_exported = true};
	TRY(arena_format(&binary->arena, &alias.name, err, "%s%s%s", symbol->name,
			 symbol->is_hidden ? "@" : "@@", symbol->version));
	return ARRAY_PUSH(*symbols, alias, err);
}

enum of_status elf_add_versioned_names(struct binary *binary, code_symbol_array *symbols,
				       struct of_error *err)
{
	SCOPED(versions)
	struct versions versions = {.elf = binary->elf, .hidden_names.borrows_keys = true};
	TRY(read_version_names(&versions, err));
	if (!versions.names.count || !symbols->count)
		return OF_OK;
	GElf_Shdr header = {0};
	versions.numbers =
		elf_getdata(elf_section_next(binary->elf, NULL, SHT_GNU_versym, &header), NULL);
	versions.symbols =
		elf_getdata(elf_section_next(binary->elf, NULL, SHT_DYNSYM, &header), NULL);
	versions.string_section = header.sh_link;
	struct versioned_symbol symbol;
	uint32_t id;
	for (int i = 0; next_symbol(&versions, &i, &symbol);)
		if (symbol.is_hidden)
			TRY(id_table_add_text(&versions.hidden_names, symbol.name, &id, err));
	for (int i = 0; versions.hidden_names.count && next_symbol(&versions, &i, &symbol);)
		if (id_table_find_text(&versions.hidden_names, symbol.name) != NO_INDEX)
			TRY(add_alias(binary, &symbol, symbols, err));
	return OF_OK;
}
