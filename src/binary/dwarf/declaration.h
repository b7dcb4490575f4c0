/* What the source says of a function, gathered from the entries that describe it. */
#ifndef BINARY_DWARF_DECLARATION_H
#define BINARY_DWARF_DECLARATION_H

#include "binary/dwarf/file_names.h"
#include "binary/source_functions.h"

struct declaration {
	struct source_function function; /* its names are unqualified, and are libdwarf's */
	uint64_t named_by;		 /* the entry_key() of the entry that has the name */
};

static inline const char *declaration_symbol(const struct declaration *declaration)
{
	const struct source_function *function = &declaration->function;
	return function->linkage_name ? function->linkage_name : function->name;
}

/* With no @files, the position has no file. */
enum of_status declaration_read(struct file_names *files, struct debug_info *info, Dwarf_Die entry,
				struct declaration *out, struct of_error *err);

#endif
