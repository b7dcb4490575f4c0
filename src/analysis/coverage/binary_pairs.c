/* Pairs the functions of two builds of a module, as `patch` does. */
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/coverage/comparison.h"
#include "analysis/coverage/successors.h"
#include "binary/builder.h"
#include "names/lookup/match.h"
#include "names/symbol.h"

#define MOST_NAMESAKES 1000

/* The functions of one module of the baseline, and what that module is now. */
struct old_module {
	const struct baseline_function *first, *end;
	const struct coverage_module *now;
	index_array times_run; /* by the identity of a match */
	bool *has_namesake;    /* by function of the new binary; it errs towards true */
	uint32_t likely;       /* the function after the latest that was found unchanged */
};

/* The matcher tells a renamed function from a new one by the names and sizes of the old build. */
static enum of_status make_old_binary(const struct old_module *old, struct binary **out,
				      struct of_error *err)
{
	TRY(binary_create(old->now->module.path, out, err));
	TRY(ARRAY_RESERVE((*out)->functions, (size_t)(old->end - old->first), err));
	for (const struct baseline_function *function = old->first; function < old->end; function++)
		TRY(ARRAY_PUSH((*out)->functions, function->function, err));
	return binary_index(*out, err);
}

/* Of namesakes that nothing tells apart, as many must run as did. */
static enum of_status is_still_run(struct old_module *old, const struct match *match, bool *out,
				   struct of_error *err)
{
	size_t running = 0, needed = 1;
	for (size_t i = 0; i < match->count; i++)
		running += has_run(old->now->states[match->functions[i]]);
	if (match->outcome == MATCH_EXACT && match->identity && match->identity < NO_INDEX) {
		TRY(ARRAY_EXTEND(old->times_run, match->identity + 1, err));
		needed = ++old->times_run.items[match->identity];
	}
	*out = running >= MIN(needed, match->count);
	return OF_OK;
}

static enum of_status note_match(struct comparison *comparison, struct old_module *old,
				 const struct baseline_function *function,
				 const struct match *match, struct of_error *err)
{
	bool ran = has_run(function->row.state), runs = false;
	if (ran)
		TRY(is_still_run(old, match, &runs, err));
	uint32_t *heir = &comparison->heirs[function - comparison->baseline->functions.items];
	*heir = HEIR_IS_NOT_COUNTED;
	for (size_t i = 0; i < match->count; i++) {
		uint32_t row = old->now->rows[match->functions[i]];
		if (row == NO_INDEX)
			continue;
		bool is_lost = !runs && !has_run(old->now->states[match->functions[i]]);
		enum past past = !ran ? PAST_NEVER_RAN : is_lost ? PAST_RAN_AND_IS_LOST : PAST_RAN;
		comparison->past[row] = MAX(comparison->past[row], past);
		*heir = row;
	}
	return OF_OK;
}

/*
 * The symbol table names the statics of x/util.c and y/util.c alike, and the debug information does
 * not. Gives the one whose source is most like that of @old, or NO_INDEX if none stands out.
 */
static uint32_t find_namesake_by_source(const struct coverage_module *module,
					const struct coverage_function *old)
{
	const struct binary *binary = module->module.binary;
	const struct name_use *use = old->source.file && module->sources
					     ? binary_find_name(binary, old->function->name)
					     : NULL;
	if (!use || !binary_next_use(binary, use))
		return NO_INDEX;
	uint32_t best = NO_INDEX;
	size_t best_likeness = SAME_FILE_NAME + 1; /* the slash before it is no evidence */
	for (size_t tried = 0; use; use = binary_next_use(binary, use)) {
		if (++tried > MOST_NAMESAKES)
			return NO_INDEX;
		const char *file = module->sources[use->function].file;
		size_t likeness = file ? path_likeness(old->source.file, file) : 0;
		if (likeness >= best_likeness)
			best = likeness > best_likeness ? use->function : NO_INDEX;
		best_likeness = MAX(likeness, best_likeness);
	}
	return best;
}

static enum of_status flag_namesakes(struct old_module *old, struct of_error *err)
{
	const struct binary *binary = old->now->module.binary;
	TRY(ALLOCATE(old->has_namesake, binary->functions.count, err));
	for (size_t i = 1; i < binary->use_count; i++)
		if (binary->uses[i - 1].digest == binary->uses[i].digest)
			old->has_namesake[binary->uses[i - 1].function] =
				old->has_namesake[binary->uses[i].function] = true;
	return OF_OK;
}

static bool is_unchanged(const struct old_module *old, const struct function *then, uint32_t index)
{
	const struct binary *binary = old->now->module.binary;
	if (index >= binary->functions.count || old->has_namesake[index])
		return false;
	const struct function *now = &binary->functions.items[index];
	if (now->kind != CODE_FUNCTION || now->size != then->size ||
	    now->alias_count != then->alias_count || !text_equals(now->file, then->file) ||
	    name_is_full_lto_file(now->file))
		return false;
	for (uint32_t i = 0; i < now->alias_count; i++)
		if (!text_equals(now->aliases[i], then->aliases[i]) ||
		    strchr(then->aliases[i], '.'))
			return false;
	return true;
}

/*
 * Nearly all functions keep their names, size and file, have no suffix that a link could deal out
 * anew, and follow the same neighbour. The matcher would say the same of them at thrice the cost.
 */
static uint32_t find_unchanged(struct old_module *old, const struct function *then)
{
	uint32_t index = old->likely;
	if (!is_unchanged(old, then, index)) {
		const struct name_use *use = binary_find_name(old->now->module.binary, then->name);
		index = use ? use->function : NO_INDEX;
		if (!is_unchanged(old, then, index))
			return NO_INDEX;
	}
	old->likely = index + 1;
	return index;
}

static enum of_status pair_module(struct comparison *comparison, struct old_module *old,
				  struct of_error *err)
{
	AUTO(binary) struct binary *old_binary = NULL;
	TRY(make_old_binary(old, &old_binary, err));
	TRY(flag_namesakes(old, err));
	AUTO(matcher) struct matcher *matcher = NULL;
	TRY(matcher_create(old->now->module.binary,
			   &(struct match_options){.old_binary = old_binary}, &matcher, err));
	for (const struct baseline_function *function = old->first; function < old->end;
	     function++) {
		uint32_t found = find_unchanged(old, &function->function);
		if (found == NO_INDEX)
			found = find_namesake_by_source(old->now, &function->row);
		struct match match = {.functions = &found, .count = 1};
		if (found == NO_INDEX)
			TRY(matcher_find(matcher, &function->function, &match, err));
		if (match.count)
			TRY(note_match(comparison, old, function, &match, err));
	}
	return OF_OK;
}

static void old_module_deinit(struct old_module *old)
{
	free(old->times_run.items);
	free(old->has_namesake);
}

enum of_status pair_binary_functions(struct comparison *comparison, struct of_error *err)
{
	const struct baseline_function *next = comparison->baseline->functions.items,
				       *end = next + comparison->baseline->functions.count;
	while (next < end) {
		SCOPED(old_module) struct old_module old = {.first = next};
		while (next < end && next->row.module == old.first->row.module)
			next++;
		uint32_t successor = comparison->successors[old.first->row.module];
		if (successor == NO_INDEX)
			continue;
		old.end = next;
		old.now = &comparison->coverage->modules.items[successor];
		TRY(pair_module(comparison, &old, err));
	}
	return OF_OK;
}
