#include "trace/qtrace/dexlist.h"

#include <limits.h>
#include <stdlib.h>

#include "base/path.h"
#include "trace/scan.h"

enum {
	FIELD_OFFSET,
	FIELD_LENGTH,
	FIELD_CLASS,
	FIELD_METHOD,
	FIELD_SIGNATURE,
	FIELDS_NEEDED
};

static enum of_status add_file(struct dexlist *list, const char *path, struct of_error *err)
{
	struct dex_file file = {.first = list->methods.count};
	TRY(arena_format(&list->arena, &file.host_path, err, "/%s", path));
	uint32_t index = list->files.count;
	TRY(ARRAY_PUSH(list->files, file, err));
	size_t length = strlen(file.host_path);
	for (size_t tail = 1; tail <= length && tail < PATH_MAX; tail++) {
		if (file.host_path[length - tail] != '/')
			continue;
		uint32_t id;
		TRY(id_table_add(&list->path_tails, file.host_path + length - tail, tail, &id,
				 err));
		if (id == list->file_by_tail.count)
			TRY(ARRAY_PUSH(list->file_by_tail, index, err));
		/* /app/Mail.apk is not out/system/app/Mail.apk, if there is an out/app/Mail.apk. */
		uint32_t *best = &list->file_by_tail.items[id];
		if (length < strlen(list->files.items[*best].host_path))
			*best = index;
	}
	return OF_OK;
}

static bool parse_method(char *line, const char **fields, struct function *method)
{
	char *rest = NULL;
	for (int i = 0; i < FIELDS_NEEDED; i++)
		if (!(fields[i] = strtok_r(i ? NULL : line, " \t", &rest)))
			return false;
	const char *offset = text_after(fields[FIELD_OFFSET], "0x"), *length = fields[FIELD_LENGTH];
	offset = offset ? offset : fields[FIELD_OFFSET];
	return scan_hex(&offset, &method->address) && !*offset && method->address <= UINT32_MAX &&
	       scan_decimal(&length, &method->size) && !*length && method->size <= UINT32_MAX;
}

static enum of_status add_method(struct dexlist *list, const struct input *input, char *line,
				 struct of_error *err)
{
	struct function method = {.alias_count = 1, .parent = NO_INDEX, .kind = CODE_METHOD};
	const char *fields[FIELDS_NEEDED];
	if (!list->files.count || !parse_method(line, fields, &method))
		return FAIL_AT_LINE(input, err,
				    "expected `#PATH`, then lines of `OFFSET LENGTH CLASS METHOD "
				    "SIGNATURE FILE LINE`; make the list again, or remove it");
	TRY(arena_format(&list->arena, &method.name, err, "%s.%s%s", fields[FIELD_CLASS],
			 fields[FIELD_METHOD], fields[FIELD_SIGNATURE]));
	list->files.items[list->files.count - 1].count++;
	return ARRAY_PUSH(list->methods, method, err);
}

enum of_status dexlist_read(struct dexlist *list, const struct qtrace_directory *directory,
			    struct of_error *err)
{
	list->path_tails.borrows_keys = true;
	AUTO(input) struct input *input = NULL;
	TRY(qtrace_open_file(directory, "qtrace.dexlist", true, &input, err));
	if (!input)
		return OF_OK;
	TRY_EACH_LINE (line, input_line, input, err) {
		line = text_trim(line);
		if (*line == '#')
			TRY(add_file(list, text_trim(line + 1), err));
		else if (*line)
			TRY(add_method(list, input, line, err));
	}
	return OF_OK;
}

void dexlist_deinit(struct dexlist *list)
{
	free(list->files.items);
	free(list->methods.items);
	free(list->file_by_tail.items);
	id_table_deinit(&list->path_tails);
	arena_deinit(&list->arena);
}

const struct dex_file *dexlist_find(const struct dexlist *list, const char *path)
{
	uint32_t id = id_table_find_text(&list->path_tails, path);
	return id == NO_INDEX ? NULL : &list->files.items[list->file_by_tail.items[id]];
}

bool dex_path_restore(char *path)
{
	const char *name = path_file_name(path), *end = strrchr(name, '@');
	if (!end || name == path || text_ends_with(name, ".so"))
		return false;
	char *to = path;
	for (const char *from = name - 1; from < end; from++)
		*to++ = *from == '@' ? '/' : *from;
	*to = '\0';
	return true;
}
