#include "analysis/coverage/changes.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/path.h"
#include "binary/builder.h"
#include "names/lookup/match.h"
#include "names/symbol.h"

enum {
	SAME_FILE_NAME = 2, /* the least that path_likeness() gives for it */
	MOST_NAMESAKES = 1000,
};

/* What the baseline says of a present function. A later state replaces an earlier one. */
enum past {
	PAST_ABSENT,
	PAST_NEVER_RAN,
	PAST_RAN,
	PAST_RAN_AND_IS_LOST, /* and nothing that it has become runs now */
};

struct comparison {
	struct coverage_changes *changes;
	const struct coverage *coverage;
	const struct comparison_options *options;
	enum past *past; /* by row of the coverage */
	size_t matched;
};

/* The functions of one module of the baseline. */
struct old_module {
	const struct module *module;
	const struct baseline_function *first, *end;
};

void coverage_changes_deinit(struct coverage_changes *changes)
{
	for (size_t i = 0; i < CHANGE_KIND_COUNT; i++)
		free(changes->lists[i].items);
}

/* `libz` of libz.so.1.3, and `app` of app-2.1. */
static size_t unversioned_length(const char *name)
{
	size_t length = 0;
	while (name[length] && !text_after(name + length, ".so") &&
	       !(strchr(".-_", name[length]) && name[length + 1] >= '0' && name[length + 1] <= '9'))
		length++;
	return length;
}

/* Releases are built in different directories, so paths are compared from the end. */
static size_t path_likeness(const char *old_path, const char *new_path)
{
	const char *old_name = path_file_name(old_path), *new_name = path_file_name(new_path);
	if (!text_equals(old_name, new_name)) {
		size_t length = unversioned_length(old_name);
		return length == unversioned_length(new_name) &&
		       !memcmp(old_name, new_name, length);
	}
	size_t likeness = SAME_FILE_NAME;
	for (; old_name > old_path && new_name > new_path && *--old_name == *--new_name;)
		likeness++;
	return likeness + text_equals(old_path, new_path);
}

static const struct coverage_module *find_successor(const struct coverage *coverage,
						    const struct baseline *baseline,
						    const struct module *old)
{
	if (coverage->modules.count == 1 && baseline->modules.count == 1)
		return coverage->modules.items;
	const struct coverage_module *best = NULL;
	size_t best_likeness = 0;
	ARRAY_EACH (module, coverage->modules) {
		size_t likeness = path_likeness(old->path, module->module.path);
		if (likeness > best_likeness) {
			best = module;
			best_likeness = likeness;
		}
	}
	if (best && !text_equals(old->path, best->module.path))
		ARRAY_EACH (rival, baseline->modules)
			if (path_likeness(rival->path, best->module.path) > best_likeness)
				return NULL;
	return best;
}

/* The matcher tells a renamed function from a new one by the names and sizes of the old build. */
static enum of_status make_old_binary(const struct old_module *old, struct binary **out,
				      struct of_error *err)
{
	TRY(binary_create(old->module->path, out, err));
	for (const struct baseline_function *function = old->first; function < old->end; function++)
		TRY(ARRAY_PUSH((*out)->functions, function->function, err));
	return binary_index(*out, err);
}

static enum of_status note_removed(struct comparison *comparison, const struct module *module,
				   const struct coverage_function *old, struct of_error *err)
{
	if (!coverage_filter_keeps(comparison->options->filter, module, old->function,
				   old->source.file))
		return OF_OK;
	coverage_totals_add(&comparison->changes->before, old);
	return ARRAY_PUSH(comparison->changes->lists[CHANGE_REMOVED], old, err);
}

static void note_match(struct comparison *comparison, const struct coverage_module *module,
		       const struct coverage_function *old, const struct match *match)
{
	bool runs = false, counts = false;
	for (size_t i = 0; i < match->count; i++)
		runs |= module->ran[match->functions[i]];
	enum past past = !old->covered ? PAST_NEVER_RAN : runs ? PAST_RAN : PAST_RAN_AND_IS_LOST;
	for (size_t i = 0; i < match->count; i++) {
		uint32_t row = module->rows[match->functions[i]];
		counts |= row != NO_INDEX;
		if (row != NO_INDEX && comparison->past[row] < past)
			comparison->past[row] = past;
	}
	if (counts)
		coverage_totals_add(&comparison->changes->before, old);
	comparison->matched++;
}

/*
 * The symbol table names the statics of x/util.c and y/util.c alike, and the debug information does
 * not. Gives the one whose source is most like that of @old, or NO_INDEX if none stands out.
 */
static uint32_t find_namesake_by_source(const struct coverage *coverage,
					const struct coverage_module *module,
					const struct coverage_function *old)
{
	const struct binary *binary = module->module.binary;
	const struct name_use *use = binary_find_name(binary, old->function->name);
	if (!old->source.file || !use || !binary_next_use(binary, use))
		return NO_INDEX;
	uint32_t best = NO_INDEX;
	size_t best_likeness = SAME_FILE_NAME + 1; /* the slash before it is no evidence */
	for (size_t tried = 0; use; use = binary_next_use(binary, use)) {
		if (++tried > MOST_NAMESAKES)
			return NO_INDEX;
		uint32_t row = module->rows[use->function];
		const char *file =
			row == NO_INDEX ? NULL : coverage->functions.items[row].source.file;
		size_t likeness = file ? path_likeness(old->source.file, file) : 0;
		if (likeness >= best_likeness)
			best = likeness > best_likeness ? use->function : NO_INDEX;
		best_likeness = MAX(likeness, best_likeness);
	}
	return best;
}

static enum of_status compare_module(struct comparison *comparison, const struct old_module *old,
				     const struct coverage_module *module, struct of_error *err)
{
	AUTO(binary) struct binary *old_binary = NULL;
	TRY(make_old_binary(old, &old_binary, err));
	AUTO(matcher) struct matcher *matcher = NULL;
	TRY(matcher_create(module->module.binary, &(struct match_options){.old_binary = old_binary},
			   &matcher, err));
	for (const struct baseline_function *function = old->first; function < old->end;
	     function++) {
		uint32_t namesake =
			find_namesake_by_source(comparison->coverage, module, &function->row);
		struct match match = {.functions = &namesake, .count = 1};
		if (namesake == NO_INDEX)
			TRY(matcher_find(matcher, &function->function, &match, err));
		if (match.count)
			note_match(comparison, module, &function->row, &match);
		else
			TRY(note_removed(comparison, &module->module, &function->row, err));
	}
	return OF_OK;
}

static enum of_status compare_or_remove(struct comparison *comparison, const struct old_module *old,
					struct of_error *err)
{
	const struct baseline *baseline = comparison->changes->baseline;
	const struct coverage_module *successor =
		find_successor(comparison->coverage, baseline, old->module);
	if (successor)
		return compare_module(comparison, old, successor, err);
	if (!comparison->options->has_all_modules)
		return OF_OK;
	warnings_add(comparison->options->warnings,
		     "%s: its module %s is not in the traces, so those functions count as removed",
		     baseline->path, old->module->path);
	for (const struct baseline_function *function = old->first; function < old->end; function++)
		TRY(note_removed(comparison, old->module, &function->row, err));
	return OF_OK;
}

static enum of_status list_changes(const struct comparison *comparison, struct of_error *err)
{
	coverage_function_list *lists = comparison->changes->lists;
	for (size_t i = 0; i < comparison->coverage->functions.count; i++) {
		const struct coverage_function *row = &comparison->coverage->functions.items[i];
		enum past past = comparison->past[i];
		if (past == PAST_RAN_AND_IS_LOST)
			TRY(ARRAY_PUSH(lists[CHANGE_NO_LONGER_COVERED], row, err));
		else if (row->covered && past != PAST_RAN)
			TRY(ARRAY_PUSH(lists[CHANGE_NEWLY_COVERED], row, err));
		else if (past == PAST_ABSENT)
			TRY(ARRAY_PUSH(lists[CHANGE_NEW_AND_NEVER_RUN], row, err));
	}
	return OF_OK;
}

static size_t family_length(const struct function *function)
{
	return name_parse_in(function->name, function->file).family_length;
}

static bool is_clone(const struct coverage_function *row)
{
	return row->function->name[family_length(row->function)] != '\0';
}

/* The source file keeps same-named statics apart, where it is known. */
static enum of_status make_family_key(const struct coverage_function *row, bool of_clones,
				      text_buffer *key, struct of_error *err)
{
	const struct function *function = row->function;
	const char *file = row->source.file ? row->source.file : "";
	key->count = 0;
	TRY(text_append(key, &row->module, sizeof row->module, err));
	TRY(text_append(key, &of_clones, sizeof of_clones, err));
	TRY(text_append(key, file, strlen(file) + 1, err));
	return text_append(key, function->name, family_length(function), err);
}

/*
 * Which clone serves a call is the compiler's choice, and so is its number. So a function is not
 * lost if a clone of it, or its original, has started to run.
 */
static enum of_status excuse_replaced_clones(struct coverage_changes *changes, struct of_error *err)
{
	SCOPED(id_table) struct id_table started = {0};
	AUTO_FREE text_buffer key = {0};
	ARRAY_EACH (row, changes->lists[CHANGE_NEWLY_COVERED]) {
		uint32_t id;
		TRY(make_family_key(*row, is_clone(*row), &key, err));
		TRY(id_table_add(&started, key.items, key.count, &id, err));
	}
	coverage_function_list *lost = &changes->lists[CHANGE_NO_LONGER_COVERED];
	size_t kept = 0;
	ARRAY_EACH (row, *lost) {
		TRY(make_family_key(*row, true, &key, err));
		bool is_replaced = id_table_find(&started, key.items, key.count) != NO_INDEX;
		TRY(make_family_key(*row, !is_clone(*row), &key, err));
		if (!is_replaced && id_table_find(&started, key.items, key.count) == NO_INDEX)
			lost->items[kept++] = *row;
	}
	lost->count = kept;
	return OF_OK;
}

enum of_status coverage_changes_find(struct coverage_changes *changes,
				     const struct coverage *coverage,
				     const struct baseline *baseline,
				     const struct comparison_options *options, struct of_error *err)
{
	changes->baseline = baseline;
	AUTO_FREE enum past *past = NULL;
	TRY(ALLOCATE(past, coverage->functions.count, err));
	struct comparison comparison = {changes, coverage, options, past, 0};
	const struct baseline_function *end = baseline->functions.items + baseline->functions.count;
	for (struct old_module old = {.end = baseline->functions.items}; old.end < end;) {
		old.first = old.end;
		old.module = &baseline->modules.items[old.first->row.module];
		while (old.end < end && old.end->row.module == old.first->row.module)
			old.end++;
		TRY(compare_or_remove(&comparison, &old, err));
	}
	if (comparison.matched == 0)
		return FAIL(
			err, OF_E_INPUT,
			"%s: has no function in common with %s; give the coverage of an earlier "
			"build of that",
			baseline->path, coverage->modules.items[0].module.path);
	TRY(list_changes(&comparison, err));
	return excuse_replaced_clones(changes, err);
}
