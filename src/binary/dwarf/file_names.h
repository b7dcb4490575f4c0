/* The source files that the compilation units refer to by number. */
#ifndef BINARY_DWARF_FILE_NAMES_H
#define BINARY_DWARF_FILE_NAMES_H

#include "base/id_table.h"
#include "binary/dwarf/debug_info.h"

struct file_names {
	struct arena *arena; /* set this: where the paths go, each once */

	struct id_table units, path_ids;
	ARRAY(struct unit_files) files_by_unit;
	text_array paths;   /* by path id */
	text_array by_unit; /* the paths of one unit after another */
};

void file_names_deinit(struct file_names *names);

/* The path of file @number in the unit of @entry, or NULL. */
enum of_status file_names_find(struct file_names *names, struct debug_info *info, Dwarf_Die entry,
			       uint64_t number, const char **out, struct of_error *err);

#endif
