/* The difference between the coverage of two releases. */
#ifndef ANALYSIS_COVERAGE_CHANGES_H
#define ANALYSIS_COVERAGE_CHANGES_H

#include "analysis/coverage/baseline.h"

enum coverage_change {
	CHANGE_NO_LONGER_COVERED,
	CHANGE_NEW_AND_NEVER_RUN,
	CHANGE_NEWLY_COVERED, /* whether it is new or not */
	CHANGE_REMOVED,	      /* these are the baseline's rows, with its module numbers */
	CHANGE_KIND_COUNT
};

struct coverage_changes {
	const struct baseline *baseline; /* of several, the last */
	size_t baseline_count;
	struct coverage_totals before; /* of the baseline's functions that were compared */
	coverage_function_list lists[CHANGE_KIND_COUNT];
	/* Modules that no longer run, although each of their functions still does elsewhere. */
	index_array idle_modules;
	/* A module that may still have functions which ran, and seem removed for lack of its debug
	 * information. */
	const struct coverage_module *unverifiable;

	bool has_flaky_list;
	coverage_function_list flaky; /* no longer covered, and excused by that list */
};

/*
 * Fills in zeroed @changes, which borrow from @coverage and the baselines. A function ran before
 * only if it did in all of them. Without @has_all_modules, their other modules are passed over.
 */
enum of_status coverage_changes_find(struct coverage_changes *changes, struct coverage *coverage,
				     const baseline_array *baselines, bool has_all_modules,
				     struct of_error *err);
void coverage_changes_deinit(struct coverage_changes *changes);

static inline size_t coverage_regression_count(const struct coverage_changes *changes)
{
	return changes->lists[CHANGE_NO_LONGER_COVERED].count + changes->idle_modules.count;
}

#endif
