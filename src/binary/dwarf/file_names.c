#include "binary/dwarf/file_names.h"

#include <stdlib.h>

#include "base/text.h"
#include "binary/dwarf/line_program.h"

struct unit_files {
	size_t first, count;   /* in `by_unit` */
	unsigned first_number; /* DWARF 5 counts from 0, and earlier versions from 1 */
};

void file_names_deinit(struct file_names *names)
{
	id_table_deinit(&names->units);
	id_table_deinit(&names->path_ids);
	free(names->files_by_unit.items);
	free(names->paths.items);
	free(names->by_unit.items);
}

/* Removes `.`, `DIRECTORY/..` and doubled slashes, so that one file has one spelling. */
static void path_simplify(char *path)
{
	char *start = path + (*path == '/'), *end = start;
	size_t removable = 0;
	for (const char *part = start; *part;) {
		size_t length = strcspn(part, "/");
		bool goes_up = length == 2 && part[0] == '.' && part[1] == '.';
		if (goes_up && removable) {
			removable--;
			char *slash = memrchr(start, '/', end - start);
			end = slash ? slash : start;
		} else if (length > 1 || (length == 1 && *part != '.')) {
			removable += !goes_up;
			if (end > start)
				*end++ = '/';
			memmove(end, part, length);
			end += length;
		}
		part += length + (part[length] == '/');
	}
	*end = '\0';
}

/* DWARF 5 repeats the unit's @directory as directory 0. If it is relative, libdwarf joins the two.
 */
static char *without_doubled_directory(char *path, const char *directory)
{
	const char *second = directory && *directory != '/' ? text_after(path, directory) : NULL;
	const char *rest = second && *second == '/' ? text_after(second + 1, directory) : NULL;
	return rest && *rest == '/' ? path + strlen(directory) + 1 : path;
}

static enum of_status add_path(struct file_names *names, char *path, struct of_error *err)
{
	/* Without its compilation directory, a path stays relative. */
	char *placeholder_end = text_after(path, LIBDWARF_PLACEHOLDER) ? strstr(path, ">/") : NULL;
	path = placeholder_end ? placeholder_end + 2 : path;
	if (strstr(path, LIBDWARF_PLACEHOLDER) || text_ends_with(path, "<artificial>") ||
	    text_ends_with(path, "<built-in>"))
		return ARRAY_PUSH(names->by_unit, NULL, err);
	path_simplify(path);
	uint32_t id;
	TRY(id_table_add_text(&names->path_ids, path, &id, err));
	if (id >= names->paths.count) {
		const char *kept;
		TRY(arena_string(names->arena, path, &kept, err));
		TRY(ARRAY_PUSH(names->paths, kept, err));
	}
	return ARRAY_PUSH(names->by_unit, names->paths.items[id], err);
}

/* The assembler, not the compiler, may have chosen the version of the line table. */
static unsigned first_file_number(struct debug_info *info, Dwarf_Die unit)
{
	uint64_t offset;
	unsigned version = entry_number(info, unit, DW_AT_stmt_list, &offset)
				   ? line_program_version(info, offset)
				   : 0;
	return (version ? version : entry_version(unit)) >= 5 ? 0 : 1;
}

static enum of_status read_unit(struct file_names *names, struct debug_info *info, uint64_t key,
				struct unit_files *files, struct of_error *err)
{
	AUTO(entry) Dwarf_Die unit = debug_info_entry(&info, key);
	char **paths;
	Dwarf_Signed count;
	*files = (struct unit_files){.first = names->by_unit.count};
	if (!unit || !line_program_is_sound(info, unit) ||
	    !debug_info_found(info, dwarf_srcfiles(unit, &paths, &count, &info->error)))
		return OF_OK;
	files->first_number = first_file_number(info, unit);
	const char *directory =
		files->first_number == 0 ? entry_text(info, unit, DW_AT_comp_dir) : NULL;
	enum of_status status = OF_OK;
	for (Dwarf_Signed i = 0; i < count; i++) {
		if (status == OF_OK)
			status = add_path(names, without_doubled_directory(paths[i], directory),
					  err);
		dwarf_dealloc(info->dwarf, paths[i], DW_DLA_STRING);
	}
	dwarf_dealloc(info->dwarf, paths, DW_DLA_LIST);
	files->count = names->by_unit.count - files->first;
	return status;
}

enum of_status file_names_find(struct file_names *names, struct debug_info *info, Dwarf_Die entry,
			       uint64_t number, const char **out, struct of_error *err)
{
	*out = NULL;
	uint64_t key = entry_unit_key(info, entry);
	uint32_t id;
	TRY(id_table_add(&names->units, &key, sizeof key, &id, err));
	if (id >= names->files_by_unit.count) {
		struct unit_files read;
		TRY(read_unit(names, info, key, &read, err));
		TRY(ARRAY_PUSH(names->files_by_unit, read, err));
	}
	const struct unit_files *files = &names->files_by_unit.items[id];
	if (number - files->first_number < files->count)
		*out = names->by_unit.items[files->first + number - files->first_number];
	return OF_OK;
}
