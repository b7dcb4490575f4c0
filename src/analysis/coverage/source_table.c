/*
 * A function of the source is known by its file, its line and its own name without scopes and
 * template arguments. The name keeps apart the functions that one macro call defines. Overloads and
 * lambdas that share a line are told apart by their signatures and columns, where there are any.
 */
#include "analysis/coverage/source_table.h"

#include <stdlib.h>

#include "analysis/coverage/copy_states.h"
#include "analysis/coverage/kinship.h"
#include "analysis/coverage/source_names.h"
#include "base/groups.h"
#include "binary/builder.h"
#include "names/symbol.h"

#define MOST_NAMESAKES 1000

/* The name that a row shows is the least of the best rank. */
enum name_rank {
	LINKAGE_NAME,
	MANGLED_SYMBOL, /* gcc's debug information has none for a function within its unit */
	PLAIN_NAME,
	OTHER_SYMBOL,
};

struct entry_name {
	const char *name;
	uint32_t entry;
	enum name_rank rank;
};

struct joiner {
	struct coverage *coverage;
	struct source_table *table;
	struct groups identities; /* entries that differ at most in their columns */
	struct id_table path_ids;
	text_array paths; /* remapped */
	ARRAY(struct entry_name) names;
	text_buffer key, scratch;
};

/* The debug information of one binary. */
struct described {
	const struct binary *binary; /* or the covered file that it was linked again into */
	struct source_functions functions;
	const char *main_file;	/* or NULL */
	enum run_state *states; /* by copy */
	uint32_t *entries;	/* by source function; NO_INDEX if it has none */
};

void source_table_free(struct source_table *table)
{
	if (!table)
		return;
	free(table->entries.items);
	free(table->shares.items);
	binary_free(table->names);
	arena_deinit(&table->arena);
	free(table);
}

static void joiner_deinit(struct joiner *joiner)
{
	groups_deinit(&joiner->identities);
	id_table_deinit(&joiner->path_ids);
	free(joiner->paths.items);
	free(joiner->names.items);
	free(joiner->key.items);
	free(joiner->scratch.items);
}

static void described_deinit(struct described *described)
{
	source_functions_deinit(&described->functions);
	free(described->states);
	free(described->entries);
}

/* Remaps *@path, and makes equal paths one pointer. */
static enum of_status keep_path(struct joiner *joiner, const char **path, struct of_error *err)
{
	uint32_t id;
	if (!*path)
		return OF_OK;
	SCOPED(arena) struct arena scratch = {0};
	TRY(path_remap(&joiner->coverage->options.remaps, &scratch, path, err));
	TRY(id_table_add_text(&joiner->path_ids, *path, &id, err));
	if (id == joiner->paths.count) {
		TRY(arena_string(&joiner->table->arena, *path, path, err));
		TRY(ARRAY_PUSH(joiner->paths, *path, err));
	}
	*path = joiner->paths.items[id];
	return OF_OK;
}

/* @owner is the one binary in which the key holds, or NULL if it holds in all. */
static enum of_status begin_key(struct joiner *joiner, const struct binary *owner,
				struct source_position source, struct of_error *err)
{
	uint64_t place[] = {(uintptr_t)owner, (uintptr_t)source.file, source.line};
	joiner->key.count = 0;
	return text_append(&joiner->key, place, sizeof place, err);
}

static enum of_status make_key(struct joiner *joiner, const struct described *described,
			       const struct source_function *function,
			       struct source_position source, struct of_error *err)
{
	bool has_place = source.file && source.line;
	bool is_shared =
		has_place && !may_be_in_any_program(function->position, described->main_file);
	TRY(begin_key(joiner, is_shared ? NULL : described->binary, source, err));
	if (!has_place || source_name_may_be_of_test_harness(function->linkage_name, source.line))
		return text_append_string(
			&joiner->key,
			function->linkage_name ? function->linkage_name : function->name, err);
	TRY(source_name_generic(function->name, &joiner->scratch, err));
	const char *own_name = source_name_last_part(joiner->scratch.items);
	TRY(text_append(&joiner->key, own_name, strlen(own_name) + 1, err));
	TRY(source_name_variant(function->linkage_name, &joiner->scratch, err));
	return text_append(&joiner->key, joiner->scratch.items, joiner->scratch.count, err);
}

static uint32_t find_entry(const struct joiner *joiner, uint32_t column)
{
	const struct groups *identities = &joiner->identities;
	uint32_t group = groups_find(identities, joiner->key.items, joiner->key.count);
	for (const struct group_link *link = groups_first(identities, group); link;
	     link = groups_next(identities, link)) {
		uint32_t known = joiner->table->entries.items[link->value].column;
		if (!known || !column || known == column)
			return link->value;
	}
	return NO_INDEX;
}

static enum of_status find_or_add_entry(struct joiner *joiner, struct source_position source,
					uint32_t column, uint32_t *out, struct of_error *err)
{
	*out = find_entry(joiner, column);
	if (*out != NO_INDEX)
		return OF_OK;
	*out = joiner->table->entries.count;
	struct source_entry entry = {.source = source, .column = column, .newest_share = NO_INDEX};
	TRY(ARRAY_PUSH(joiner->table->entries, entry, err));
	return groups_add(&joiner->identities, joiner->key.items, joiner->key.count, *out, err);
}

static enum of_status add_name(struct joiner *joiner, uint32_t entry, const char *name,
			       size_t length, enum name_rank rank, struct of_error *err)
{
	TRY(arena_copy(&joiner->table->arena, name, length, &name, err));
	return ARRAY_PUSH(joiner->names, ((struct entry_name){name, entry, rank}), err);
}

static enum of_status add_source_name(struct joiner *joiner, uint32_t entry,
				      const struct source_function *function, struct of_error *err)
{
	const char *name = function->linkage_name;
	if (!name)
		return add_name(joiner, entry, function->name, strlen(function->name), PLAIN_NAME,
				err);
	struct parsed_name parsed = name_parse(name);
	size_t length = parsed.family_length;
	const char *plain = name_of_c_static(&parsed, &length);
	return add_name(joiner, entry, plain ? plain : name, length, LINKAGE_NAME, err);
}

static enum of_status add_symbols(struct joiner *joiner, uint32_t entry,
				  const struct function *function, struct of_error *err)
{
	for (uint32_t i = 0; i < function->alias_count; i++) {
		const char *name = function->aliases[i];
		bool is_only_name = function->alias_count == 1 && name_is_mangled(name);
		TRY(add_name(joiner, entry, name, name_parse_in(name, function->file).family_length,
			     is_only_name ? MANGLED_SYMBOL : OTHER_SYMBOL, err));
	}
	return OF_OK;
}

/* Sets described->entries. With @adds, a function that is not yet known gets an entry. */
static enum of_status identify(struct joiner *joiner, struct described *described, bool adds,
			       struct of_error *err)
{
	TRY(ALLOCATE(described->entries, described->functions.sources.count, err));
	ARRAY_EACH (function, described->functions.sources)
		if (text_equals(function->name, "main"))
			described->main_file = function->position.file;
	for (size_t i = 0; i < described->functions.sources.count; i++) {
		const struct source_function *function = &described->functions.sources.items[i];
		struct source_position source = function->position;
		uint32_t *entry = &described->entries[i];
		*entry = NO_INDEX;
		if (function->is_artificial)
			continue;
		TRY(keep_path(joiner, &source.file, err));
		TRY(make_key(joiner, described, function, source, err));
		if (!adds) {
			*entry = find_entry(joiner, function->column);
			continue;
		}
		TRY(find_or_add_entry(joiner, source, function->column, entry, err));
		TRY(add_source_name(joiner, *entry, function, err));
	}
	return OF_OK;
}

static enum of_status add_copy(struct source_table *table, struct source_share copy,
			       struct of_error *err)
{
	struct source_entry *entry = &table->entries.items[copy.entry];
	run_state_join(&entry->state, copy.state);
	if (entry->newest_share == NO_INDEX ||
	    table->shares.items[entry->newest_share].module != copy.module) {
		entry->newest_share = table->shares.count;
		return ARRAY_PUSH(table->shares, copy, err);
	}
	struct source_share *share = &table->shares.items[entry->newest_share];
	share->size += copy.size;
	run_state_join(&share->state, copy.state);
	return OF_OK;
}

/* One covered module, as it is joined. */
struct joined_module {
	uint32_t index;
	const struct coverage_module *module;
	uint64_t *sizes;	    /* by function, with its fragments */
	bool *is_described;	    /* by function */
	enum run_state least_state; /* unknown, if there may be copies that are not described */
};

static enum of_status add_described(struct joiner *joiner, const struct joined_module *joined,
				    const struct described *described, struct of_error *err)
{
	struct source_table *table = joiner->table;
	for (size_t i = 0; i < described->functions.copies.count; i++) {
		const struct source_copy *copy = &described->functions.copies.items[i];
		struct source_share share = {described->entries[copy->source], joined->index, 0,
					     described->states[i]};
		bool is_inlined = source_copy_is_inlined(copy);
		joined->is_described[copy->function] |= !is_inlined;
		if (share.entry == NO_INDEX)
			continue;
		run_state_join(&share.state, joined->least_state);
		table->entries.items[share.entry].ran_inlined |= is_inlined && has_run(share.state);
		uint32_t *owner = &table->entry_of[joined->index][copy->function];
		if (!is_inlined && *owner == NO_INDEX) {
			*owner = share.entry;
			share.size = joined->sizes[copy->function];
		}
		TRY(add_copy(table, share, err));
	}
	return OF_OK;
}

/* The one function that @clone was made from: a static of its file, or else a global. */
static uint32_t find_original(const struct binary *binary, const struct function *clone,
			      const char *name)
{
	const struct name_use *use = binary_find_name(binary, name);
	uint32_t global = NO_INDEX;
	for (size_t tried = 0; use && tried < MOST_NAMESAKES; tried++) {
		const char *file = binary->functions.items[use->function].file;
		if (text_equals(file, clone->file))
			return use->function;
		global = file ? global : use->function;
		use = binary_next_use(binary, use);
	}
	return global;
}

/* A symbol alone joins a function only to its clones, and in Rust to its copies in other units. */
static enum of_status make_symbol_key(struct joiner *joiner, const struct binary *binary,
				      uint32_t index, const struct parsed_name *name,
				      struct of_error *err)
{
	const struct function *function = &binary->functions.items[index];
	text_buffer *family = &joiner->scratch;
	family->count = 0;
	TRY(text_append(family, name->text, name->family_length, err));
	bool is_rust = name->language == LANGUAGE_RUST;
	if (name->suffixes & SUFFIX_CLONE)
		index = find_original(binary, function, family->items);
	TRY(begin_key(joiner, binary, (struct source_position){.line = is_rust ? 0 : index}, err));
	TRY(text_append(&joiner->key, family->items, family->count + 1, err));
	bool needs_file = !is_rust && index == NO_INDEX && function->file;
	return needs_file ? text_append_string(&joiner->key, function->file, err) : OF_OK;
}

/* Thunks and initialisers are the compiler's own. */
static enum of_status add_undescribed(struct joiner *joiner, const struct joined_module *joined,
				      uint32_t index, struct of_error *err)
{
	const struct binary *binary = joined->module->module.binary;
	const struct function *function = &binary->functions.items[index];
	struct parsed_name name = name_parse_in(function->name, function->file);
	if (name.thunk_target || name.initialiser != INITIALISER_NONE)
		return OF_OK;
	TRY(make_symbol_key(joiner, binary, index, &name, err));

	struct source_position source = {0};
	if (joined->module->sources)
		source = joined->module->sources[index];
	struct source_share share = {0, joined->index, joined->sizes[index],
				     joined->module->states[index]};
	run_state_join(&share.state, joined->least_state);
	TRY(find_or_add_entry(joiner, source, 0, &share.entry, err));
	joiner->table->entry_of[joined->index][index] = share.entry;
	return add_copy(joiner->table, share, err);
}

static enum of_status add_the_rest(struct joiner *joiner, const struct joined_module *joined,
				   struct of_error *err)
{
	const struct binary *binary = joined->module->module.binary;
	const uint32_t *entry_of = joiner->table->entry_of[joined->index];
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		if (binary->functions.items[i].kind == CODE_FUNCTION && !joined->is_described[i])
			TRY(add_undescribed(joiner, joined, i, err));
		if (entry_of[i] != NO_INDEX)
			TRY(add_symbols(joiner, entry_of[i], &binary->functions.items[i], err));
	}
	return OF_OK;
}

static enum of_status add_module(struct joiner *joiner, uint32_t index, struct of_error *err)
{
	struct coverage *coverage = joiner->coverage;
	struct coverage_module *module = &coverage->modules.items[index];
	const struct binary *binary = module->module.binary;
	SCOPED(described) struct described described = {.binary = binary};
	TRY(source_functions_read(binary, coverage->warnings, &described.functions, err));
	TRY(copy_states_in_module(coverage->builds.profile, module, &described.functions,
				  &described.states, err));
	TRY(identify(joiner, &described, true, err));

	SCOPED(arena) struct arena arena = {0};
	bool is_blind = described.functions.is_incomplete || !described.functions.copies.count;
	struct joined_module joined = {index, module,
				       .least_state = is_blind && module->ran_itself ? RUN_UNKNOWN
										     : RUN_NEVER};
	size_t count = binary->functions.count;
	TRY(ARENA_ALLOCATE(&arena, joined.sizes, count, err));
	TRY(ARENA_ALLOCATE(&arena, joined.is_described, count, err));
	TRY(ARENA_ALLOCATE(&joiner->table->arena, joiner->table->entry_of[index], count, err));
	for (size_t i = 0; i < count; i++) {
		const struct function *function = &binary->functions.items[i];
		joined.sizes[function->kind == CODE_FRAGMENT ? function->parent : i] +=
			function->size;
		joiner->table->entry_of[index][i] = NO_INDEX;
	}
	TRY(add_described(joiner, &joined, &described, err));
	if (coverage->options.unit != COUNTS_SOURCE_FUNCTIONS)
		return OF_OK;
	module->lacks_debug_info = is_blind;
	if (is_blind)
		warnings_add(coverage->warnings,
			     "%s: debug information is lacking, so what was inlined cannot be "
			     "counted; build with -g and without -gsplit-dwarf, or name a "
			     "--debug-file",
			     module->title);
	if (described.functions.is_incomplete)
		TRY(coverage_read_sources(coverage, module, err));
	return add_the_rest(joiner, &joined, err);
}

static enum of_status add_test_program(struct joiner *joiner, struct recorded_build *build,
				       struct of_error *err)
{
	struct recorded_builds *builds = &joiner->coverage->builds;
	TRY(recorded_build_open(builds, build, err));
	if (!build->binary)
		return OF_OK;
	SCOPED(described)
	struct described described = {.binary = build->relinked_as ?: build->binary};
	TRY(source_functions_read(build->binary, joiner->coverage->warnings, &described.functions,
				  err));
	TRY(copy_states_in_test(builds->profile, build, &described.functions, &described.states,
				err));
	TRY(identify(joiner, &described, false, err));
	for (size_t i = 0; i < described.functions.copies.count; i++) {
		uint32_t index = described.entries[described.functions.copies.items[i].source];
		if (index == NO_INDEX)
			continue;
		enum run_state state = described.states[i];
		run_state_join(&joiner->table->entries.items[index].state_in_tests, state);
		run_state_join(&joiner->table->entries.items[index].state, state);
	}
	return OF_OK;
}

static int by_entry_then_name(const void *left, const void *right)
{
	const struct entry_name *a = left, *b = right;
	if (a->entry != b->entry)
		return COMPARE(a->entry, b->entry);
	int order = strcmp(a->name, b->name);
	return order ? order : COMPARE(a->rank, b->rank);
}

static enum of_status name_entries(struct joiner *joiner, struct of_error *err)
{
	struct source_table *table = joiner->table;
	TRY(binary_create("the source", &table->names, err));
	TRY(ARRAY_EXTEND(table->names->functions, table->entries.count, err));
	const char **aliases;
	TRY(ARENA_ALLOCATE(&table->arena, aliases, joiner->names.count, err));
	ARRAY_SORT(joiner->names, by_entry_then_name);
	enum name_rank best = LINKAGE_NAME;
	ARRAY_EACH (named, joiner->names) {
		struct function *function = &table->names->functions.items[named->entry];
		if (!function->name)
			*function = (struct function){
				.address = NO_ADDRESS, .aliases = aliases, .parent = NO_INDEX};
		else if (text_equals(aliases[-1], named->name))
			continue;
		if (!function->name || named->rank < best) {
			function->name = named->name;
			best = named->rank;
		}
		*aliases++ = named->name;
		function->alias_count++;
	}
	return binary_index(table->names, err);
}

enum of_status source_table_make(struct coverage *coverage, struct source_table **out,
				 struct of_error *err)
{
	AUTO(source_table) struct source_table *table = NULL;
	TRY(ALLOCATE(table, 1, err));
	TRY(ARENA_ALLOCATE(&table->arena, table->entry_of, coverage->modules.count, err));
	SCOPED(joiner) struct joiner joiner = {.coverage = coverage, .table = table};
	for (uint32_t i = 0; i < coverage->modules.count; i++)
		TRY(add_module(&joiner, i, err));
	if (coverage->options.unit == COUNTS_SOURCE_FUNCTIONS) {
		ARRAY_EACH (build, coverage->builds.list)
			if (!build->is_covered)
				TRY(add_test_program(&joiner, build, err));
		TRY(name_entries(&joiner, err));
	}
	*out = TAKE(table);
	return OF_OK;
}
