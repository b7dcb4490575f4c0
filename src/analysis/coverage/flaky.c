#include "analysis/coverage/flaky.h"

#include <stdlib.h>

#include "base/groups.h"
#include "base/path.h"
#include "names/demangle.h"
#include "names/list.h"

#define SEPARATOR " in "

struct flaky_list {
	struct groups by_name; /* indexes into `places` */
	text_array places;     /* NULL for anywhere */
	struct short_forms forms;
	text_buffer key;
	struct arena arena;
};

static void flaky_list_deinit(struct flaky_list *list)
{
	groups_deinit(&list->by_name);
	free(list->places.items);
	short_forms_deinit(&list->forms);
	free(list->key.items);
	arena_deinit(&list->arena);
}

/* Demanglers differ in their spaces. */
static enum of_status make_key(struct flaky_list *list, const char *name, struct of_error *err)
{
	list->key.count = 0;
	do {
		size_t length = strcspn(name, " ");
		TRY(text_append(&list->key, name, length, err));
		name += length + strspn(name + length, " ");
	} while (*name);
	return OF_OK;
}

static enum of_status add_line(struct flaky_list *list, struct list_reader *reader, char *line,
			       struct of_error *err)
{
	char *comment = list_find_comment(line);
	if (comment) {
		list_skip_comments(reader, comment);
		*comment = '\0';
	}
	for (char *tab = line; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	const char *place = NULL;
	char *separator = strstr(text_trim(line), SEPARATOR);
	if (separator) {
		*separator = '\0';
		TRY(arena_string(&list->arena, text_trim(separator + strlen(SEPARATOR)), &place,
				 err));
	}
	struct list_entry entry;
	TRY(list_read_line(reader, text_trim(line), &entry, err));
	if (!entry.name)
		return OF_OK;
	TRY(make_key(list, list_entry_symbol(&entry, NULL), err));
	TRY(groups_add(&list->by_name, list->key.items, list->key.count, list->places.count, err));
	return ARRAY_PUSH(list->places, place, err);
}

static enum of_status read_list(struct flaky_list *list, const char *path, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	SCOPED(list_reader) struct list_reader reader = {.input = input};
	for (;;) {
		char *line;
		TRY(list_next_line(&reader, &line, err));
		if (!line)
			return OF_OK;
		TRY(add_line(list, &reader, line, err));
	}
}

static bool path_ends_with(const char *path, const char *tail)
{
	if (!path || !text_ends_with(path, tail))
		return false;
	size_t before = strlen(path) - strlen(tail);
	return before == 0 || path[before - 1] == '/';
}

static bool is_in(const struct coverage *coverage, const struct coverage_function *row,
		  const char *place)
{
	return !place || path_ends_with(row->source.file, place) ||
	       path_ends_with(row->function->file, place) ||
	       path_ends_with(coverage->modules.items[row->module].module.path, place);
}

static enum of_status lists_form(struct flaky_list *list, const struct coverage *coverage,
				 const struct coverage_function *row, const char *form, bool *out,
				 struct of_error *err)
{
	TRY(make_key(list, form, err));
	uint32_t group = groups_find(&list->by_name, list->key.items, list->key.count);
	for (const struct group_link *link = groups_first(&list->by_name, group); link && !*out;
	     link = groups_next(&list->by_name, link))
		*out = is_in(coverage, row, list->places.items[link->value]);
	return OF_OK;
}

static enum of_status lists_row(struct flaky_list *list, const struct coverage *coverage,
				const struct coverage_function *row, bool *out,
				struct of_error *err)
{
	*out = false;
	for (uint32_t i = 0; i < row->function->alias_count && !*out; i++) {
		TRY(lists_form(list, coverage, row, row->function->aliases[i], out, err));
		short_forms_begin(&list->forms, row->function->aliases[i], false);
		while (!*out && short_forms_next(&list->forms))
			TRY(lists_form(list, coverage, row, list->forms.form.items, out, err));
		if (list->forms.status != OF_OK)
			return FAIL_NO_MEMORY(err);
	}
	return OF_OK;
}

/* `worker in util.c` names a function, even if a program is called worker. */
static enum of_status lists_module(struct flaky_list *list, const char *path, bool *out,
				   struct of_error *err)
{
	*out = false;
	TRY(make_key(list, path_file_name(path), err));
	uint32_t group = groups_find(&list->by_name, list->key.items, list->key.count);
	for (const struct group_link *link = groups_first(&list->by_name, group); link && !*out;
	     link = groups_next(&list->by_name, link)) {
		const char *place = list->places.items[link->value];
		*out = !place || path_ends_with(path, place);
	}
	return OF_OK;
}

enum of_status flaky_list_apply(const char *path, const struct coverage *coverage,
				struct coverage_changes *changes, struct of_error *err)
{
	SCOPED(flaky_list) struct flaky_list list = {0};
	TRY(read_list(&list, path, err));
	changes->has_flaky_list = true;
	coverage_function_list *lost = &changes->lists[CHANGE_NO_LONGER_COVERED];
	size_t kept = 0;
	ARRAY_EACH (row, *lost) {
		bool is_listed;
		TRY(lists_row(&list, coverage, *row, &is_listed, err));
		if (is_listed)
			TRY(ARRAY_PUSH(changes->flaky, *row, err));
		else
			lost->items[kept++] = *row;
	}
	lost->count = kept;
	kept = 0;
	ARRAY_EACH (module, changes->idle_modules) {
		bool is_listed;
		TRY(lists_module(&list, coverage->modules.items[*module].module.path, &is_listed,
				 err));
		if (!is_listed)
			changes->idle_modules.items[kept++] = *module;
	}
	changes->idle_modules.count = kept;
	return OF_OK;
}

static const char *place_of(const struct coverage *coverage, const struct coverage_function *row)
{
	if (row->source.file)
		return row->source.file;
	return row->function->file ? row->function->file
				   : coverage->modules.items[row->module].module.path;
}

/* Makes @tail, an end of @path or NULL, so long that @other does not end in it. */
static const char *lengthen_tail(const char *path, const char *tail, const char *other)
{
	if (text_equals(other, path))
		return tail;
	tail = tail ? tail : path_file_name(path);
	while (tail > path && path_ends_with(other, tail)) {
		const char *slash = memrchr(path, '/', tail - 1 - path);
		tail = slash ? slash + 1 : path;
	}
	return tail;
}

/* The shortest end of the row's path that no namesake elsewhere has, or NULL if there is none. */
static const char *distinct_place(const struct coverage *coverage, const struct groups *namesakes,
				  const struct coverage_function *row)
{
	const char *name = row->function->name, *path = place_of(coverage, row), *tail = NULL;
	uint32_t group = groups_find(namesakes, name, name_base_length(name));
	for (const struct group_link *link = groups_first(namesakes, group); link;
	     link = groups_next(namesakes, link)) {
		const char *other = place_of(coverage, &coverage->functions.items[link->value]);
		tail = lengthen_tail(path, tail, other);
	}
	return tail;
}

static enum of_status find_namesakes(const struct coverage *coverage,
				     const coverage_function_list *lost, struct groups *namesakes,
				     struct of_error *err)
{
	ARRAY_EACH (row, *lost) {
		const char *name = (*row)->function->name;
		TRY(groups_add(namesakes, name, name_base_length(name),
			       *row - coverage->functions.items, err));
	}
	for (uint32_t i = 0; i < coverage->functions.count; i++) {
		const char *name = coverage->functions.items[i].function->name;
		size_t length = strchr(name, '.') ? name_base_length(name) : strlen(name);
		if (groups_find(namesakes, name, length) != NO_INDEX)
			TRY(groups_add(namesakes, name, length, i, err));
	}
	return OF_OK;
}

/* Suffixes and Rust's hashes change from build to build, so the line has neither. */
static enum of_status make_line(const char *name, const char *place, struct arena *arena,
				const char **out, struct of_error *err)
{
	AUTO_FREE text_buffer scratch = {0};
	struct parsed_name parsed = name_parse(name);
	TRY(arena_copy(arena, name, parsed.stem_length, &name, err));
	if (parsed.language == LANGUAGE_RUST)
		name = demangle(name, &scratch);
	return arena_format(arena, out, err, "%s%s%s", name, place ? SEPARATOR : "",
			    place ? place : "");
}

static enum of_status make_module_line(const struct coverage *coverage, const char *path,
				       struct arena *arena, const char **out, struct of_error *err)
{
	const char *name = path_file_name(path), *tail = NULL;
	ARRAY_EACH (other, coverage->modules)
		if (path_ends_with(other->module.path, name))
			tail = lengthen_tail(path, tail, other->module.path);
	return arena_format(arena, out, err, "%s%s%s", name, tail ? SEPARATOR : "",
			    tail ? tail : "");
}

enum of_status flaky_lines_make(const struct coverage *coverage,
				const struct coverage_changes *changes, struct arena *arena,
				text_array *lines, struct of_error *err)
{
	const coverage_function_list *lost = &changes->lists[CHANGE_NO_LONGER_COVERED];
	SCOPED(groups) struct groups namesakes = {0};
	TRY(find_namesakes(coverage, lost, &namesakes, err));
	ARRAY_EACH (row, *lost) {
		const char *line;
		TRY(make_line((*row)->function->name, distinct_place(coverage, &namesakes, *row),
			      arena, &line, err));
		TRY(ARRAY_PUSH(*lines, line, err));
	}
	ARRAY_EACH (module, changes->idle_modules) {
		const char *line;
		TRY(make_module_line(coverage, coverage->modules.items[*module].module.path, arena,
				     &line, err));
		TRY(ARRAY_PUSH(*lines, line, err));
	}
	ARRAY_SORT(*lines, compare_texts);
	size_t kept = 0;
	ARRAY_EACH (line, *lines)
		if (!kept || !text_equals(*line, lines->items[kept - 1]))
			lines->items[kept++] = *line;
	lines->count = kept;
	return OF_OK;
}
