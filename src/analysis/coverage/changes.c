#include "analysis/coverage/changes.h"

#include <stdlib.h>
#include <sys/param.h>

#include "analysis/coverage/comparison.h"
#include "analysis/coverage/successors.h"

/* What all the baselines so far say. */
struct history {
	struct coverage_changes *changes;
	const struct coverage *coverage;
	bool has_all_modules;
	enum past *past;     /* by row */
	uint32_t *times_run; /* by module: the number of baselines in which it ran */
	uint32_t *times_seen;
	size_t count;
};

void coverage_changes_deinit(struct coverage_changes *changes)
{
	for (size_t i = 0; i < CHANGE_KIND_COUNT; i++)
		free(changes->lists[i].items);
	free(changes->idle_modules.items);
	free(changes->flaky.items);
}

static const char *name_of_unit(enum coverage_unit unit)
{
	return unit == COUNTS_SOURCE_FUNCTIONS ? "source" : "binary";
}

static void find_successors(struct history *history, struct comparison *comparison)
{
	const struct coverage *coverage = history->coverage;
	const struct baseline *baseline = comparison->baseline;
	for (size_t i = 0; i < baseline->modules.count; i++) {
		const struct baseline_module *old = &baseline->modules.items[i];
		const struct coverage_module *now =
			find_successor(coverage, baseline, &old->module);
		uint32_t index = now ? (uint32_t)(now - coverage->modules.items) : NO_INDEX;
		comparison->successors[i] = index;
		if (now && history->times_seen[index] <= history->count)
			history->times_seen[index]++;
		if (now && old->ran_itself && history->times_run[index] == history->count)
			history->times_run[index]++;
		if (now && history->has_all_modules && old->module.build_id &&
		    !likeness_of_modules(&old->module, &now->module))
			warnings_add(
				coverage->warnings,
				"%s: its only module, %s, is taken for an earlier build of %s; if "
				"it is another file, name both with --shipped",
				baseline->path, old->module.path, now->title);
		if (!now && history->has_all_modules)
			warnings_add(coverage->warnings,
				     "%s: its module %s is not %s, so those functions count as "
				     "removed",
				     baseline->path, old->module.path,
				     coverage->options.shipped.count ? "among the shipped files"
								     : "in the traces");
	}
}

static bool has_heirs(const struct comparison *comparison)
{
	for (size_t i = 0; i < comparison->baseline->functions.count; i++)
		if (comparison->heirs[i] != HEIR_IS_GONE)
			return true;
	return false;
}

static void add_to_history(struct history *history, const enum past *past)
{
	for (size_t i = 0; i < history->coverage->functions.count; i++) {
		enum past *known = &history->past[i];
		*known = !history->count || *known == past[i]
				 ? past[i]
				 : MAX(MIN(*known, past[i]), PAST_NEVER_RAN);
	}
	history->count++;
}

static enum of_status sum_up_baseline(struct history *history, const struct comparison *comparison,
				      struct of_error *err)
{
	const struct coverage *coverage = history->coverage;
	const struct baseline *baseline = comparison->baseline;
	struct coverage_changes *changes = history->changes;
	for (size_t i = 0; i < baseline->functions.count; i++) {
		const struct coverage_function *old = &baseline->functions.items[i].row;
		uint32_t heir = comparison->heirs[i],
			 successor = comparison->successors[old->module];
		const struct module *module = successor == NO_INDEX
						      ? &baseline->modules.items[old->module].module
						      : &coverage->modules.items[successor].module;
		if (heir == HEIR_IS_NOT_COUNTED)
			continue;
		struct coverage_function counted = *old;
		if (heir == HEIR_IS_GONE) {
			if ((successor == NO_INDEX && !history->has_all_modules) ||
			    !coverage_filter_keeps(coverage->options.filter, module, old->function,
						   old->source.file))
				continue;
			TRY(ARRAY_PUSH(changes->lists[CHANGE_REMOVED], old, err));
			if (successor != NO_INDEX && has_run(old->state) && old->source.line &&
			    coverage->modules.items[successor].lacks_debug_info)
				changes->unverifiable = &coverage->modules.items[successor];
		} else if (has_run(old->state) && history->past[heir] < PAST_RAN) {
			counted.state = RUN_NEVER;
		}
		coverage_totals_add(&changes->before, &counted);
	}
	return OF_OK;
}

static void warn_of_unknown(const struct coverage *coverage, const struct baseline *baseline)
{
	size_t unknown = 0;
	ARRAY_EACH (function, baseline->functions)
		unknown += function->row.state == RUN_UNKNOWN;
	if (unknown)
		warnings_add(
			coverage->warnings,
			"%s: has %zu unknown function%s, whose loss would not be seen; make it "
			"from a recording with --inlined and without --skip",
			baseline->path, unknown, plural(unknown));
}

static enum of_status compare(struct history *history, const struct baseline *baseline,
			      struct of_error *err)
{
	const struct coverage *coverage = history->coverage;
	if (baseline->unit != coverage->options.unit)
		return FAIL(err, OF_E_INPUT,
			    "%s: made with --unit %s, and this report has --unit %s; make both "
			    "with the same",
			    baseline->path, name_of_unit(baseline->unit),
			    name_of_unit(coverage->options.unit));
	SCOPED(arena) struct arena arena = {0};
	struct comparison comparison = {.coverage = coverage, .baseline = baseline};
	TRY(ARENA_ALLOCATE(&arena, comparison.successors, baseline->modules.count, err));
	TRY(ARENA_ALLOCATE(&arena, comparison.past, coverage->functions.count, err));
	TRY(ARENA_ALLOCATE(&arena, comparison.heirs, baseline->functions.count, err));
	for (size_t i = 0; i < baseline->functions.count; i++)
		comparison.heirs[i] = HEIR_IS_GONE;
	find_successors(history, &comparison);
	TRY(baseline->unit == COUNTS_SOURCE_FUNCTIONS ? pair_source_functions(&comparison, err)
						      : pair_binary_functions(&comparison, err));
	if (!has_heirs(&comparison))
		return FAIL(
			err, OF_E_INPUT,
			"%s: has no function in common with %s; give the coverage of an earlier "
			"build of that",
			baseline->path, coverage->modules.items[0].module.path);
	TRY(check_same_program(&comparison, err));
	warn_of_unknown(coverage, baseline);
	add_to_history(history, comparison.past);
	return baseline == history->changes->baseline ? sum_up_baseline(history, &comparison, err)
						      : OF_OK;
}

/* Baselines of different things would leave the gate nothing to guard. */
static enum of_status check_overlap(const struct history *history, struct of_error *err)
{
	const struct coverage *coverage = history->coverage;
	bool ran_in_all = false;
	for (size_t i = 0; i < coverage->functions.count; i++)
		ran_in_all |= history->past[i] >= PAST_RAN;
	if (history->count > 1 && !ran_in_all)
		return FAIL(err, OF_E_INPUT,
			    "%s: no function ran in all of the baselines; give reports of the same "
			    "tests, or one report of all their traces",
			    history->changes->baseline->path);
	for (size_t i = 0; i < coverage->modules.count; i++)
		if (history->times_seen[i] && history->times_seen[i] < history->count)
			warnings_add(coverage->warnings,
				     "%s: not in every baseline, so nothing in it counts as having "
				     "run before",
				     coverage->modules.items[i].title);
	return OF_OK;
}

static enum of_status list_changes(const struct history *history, struct of_error *err)
{
	coverage_function_list *lists = history->changes->lists;
	for (size_t i = 0; i < history->coverage->functions.count; i++) {
		const struct coverage_function *row = &history->coverage->functions.items[i];
		enum past past = history->past[i];
		if (past == PAST_RAN_AND_IS_LOST)
			TRY(ARRAY_PUSH(lists[CHANGE_NO_LONGER_COVERED], row, err));
		else if (has_run(row->state) && past != PAST_RAN)
			TRY(ARRAY_PUSH(lists[CHANGE_NEWLY_COVERED], row, err));
		else if (past == PAST_ABSENT && row->state == RUN_NEVER)
			TRY(ARRAY_PUSH(lists[CHANGE_NEW_AND_NEVER_RUN], row, err));
	}
	return OF_OK;
}

static enum of_status list_idle_modules(struct history *history, struct of_error *err)
{
	ARRAY_EACH (row, history->changes->lists[CHANGE_NO_LONGER_COVERED])
		history->times_run[(*row)->module] = 0;
	for (uint32_t i = 0; i < history->coverage->modules.count; i++) {
		const struct coverage_module *module = &history->coverage->modules.items[i];
		if (history->times_run[i] == history->count && !module->ran_itself &&
		    module->totals.functions)
			TRY(ARRAY_PUSH(history->changes->idle_modules, i, err));
	}
	return OF_OK;
}

enum of_status coverage_changes_find(struct coverage_changes *changes, struct coverage *coverage,
				     const baseline_array *baselines, bool has_all_modules,
				     struct of_error *err)
{
	changes->baseline = baselines->items[baselines->count - 1];
	changes->baseline_count = baselines->count;
	SCOPED(arena) struct arena arena = {0};
	struct history history = {
		.changes = changes, .coverage = coverage, .has_all_modules = has_all_modules};
	TRY(ARENA_ALLOCATE(&arena, history.past, coverage->functions.count, err));
	TRY(ARENA_ALLOCATE(&arena, history.times_run, coverage->modules.count, err));
	TRY(ARENA_ALLOCATE(&arena, history.times_seen, coverage->modules.count, err));
	ARRAY_EACH (baseline, *baselines)
		TRY(compare(&history, *baseline, err));
	TRY(check_overlap(&history, err));
	TRY(list_changes(&history, err));
	if (coverage->options.unit == COUNTS_BINARY_FUNCTIONS)
		TRY(excuse_copies(changes, coverage, err));
	return list_idle_modules(&history, err);
}
