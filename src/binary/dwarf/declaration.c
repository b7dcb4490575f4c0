#include "binary/dwarf/declaration.h"

enum {
	REFERENCE_LIMIT = 16 /* compilers chain up to four */
};

static enum of_status fill_gaps(struct file_names *files, struct debug_info *info, Dwarf_Die entry,
				struct declaration *out, struct of_error *err)
{
	struct source_function *function = &out->function;
	uint64_t number;
	if (!function->position.line && entry_number(info, entry, DW_AT_decl_line, &number))
		function->position.line = number;
	if (!function->column && entry_number(info, entry, DW_AT_decl_column, &number))
		function->column = number;
	if (files && !function->position.file &&
	    entry_number(info, entry, DW_AT_decl_file, &number))
		TRY(file_names_find(files, info, entry, number, &function->position.file, err));
	if (!function->linkage_name)
		function->linkage_name = entry_text(
			info, entry,
			entry_version(entry) >= 4 ? DW_AT_linkage_name : DW_AT_MIPS_linkage_name);
	if (!function->name && (function->name = entry_text(info, entry, DW_AT_name))) {
		out->named_by = entry_key(info, entry);
		function->is_artificial = entry_has(info, entry, DW_AT_artificial);
	}
	return OF_OK;
}

/* An entry leaves out what the one that it completes, or is an instance of, has already. */
enum of_status declaration_read(struct file_names *files, struct debug_info *info, Dwarf_Die entry,
				struct declaration *out, struct of_error *err)
{
	*out = (struct declaration){0};
	AUTO(entry) Dwarf_Die followed = NULL;
	for (int step = 0; step < REFERENCE_LIMIT; step++) {
		TRY(fill_gaps(files, info, entry, out, err));
		uint64_t key;
		if (!entry_reference(info, entry, DW_AT_abstract_origin, &key) &&
		    !entry_reference(info, entry, DW_AT_specification, &key))
			break;
		entry_free_at(&followed);
		entry = followed = debug_info_entry(&info, key);
		if (!entry)
			break;
	}
	return OF_OK;
}
