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
	const struct baseline *baseline;
	struct coverage_totals before; /* of the baseline's functions that were compared */
	coverage_function_list lists[CHANGE_KIND_COUNT];
};

struct comparison_options {
	struct filter_rules *filter; /* the one that the coverage was made with, or NULL */
	bool has_all_modules;	     /* if not, the baseline's other modules are passed over */
	const struct warnings *warnings;
};

/* Fills in zeroed @changes, which borrow from @coverage and @baseline. */
enum of_status coverage_changes_find(struct coverage_changes *changes,
				     const struct coverage *coverage,
				     const struct baseline *baseline,
				     const struct comparison_options *options,
				     struct of_error *err);
void coverage_changes_deinit(struct coverage_changes *changes);

#endif
