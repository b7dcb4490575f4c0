/* Coverage added up by module, source file or directory. */
#ifndef ANALYSIS_COVERAGE_GROUPS_H
#define ANALYSIS_COVERAGE_GROUPS_H

#include "analysis/coverage/coverage.h"

enum coverage_grouping {
	GROUP_BY_MODULE,
	GROUP_BY_FILE,
	GROUP_BY_DIRECTORY, /* the one that holds the file, without those below it */
};

struct coverage_group {
	const char *path; /* NULL for the functions whose source is not known */
	struct coverage_totals totals;
	const struct coverage_function **functions; /* by file, line and address */
};

struct coverage_groups {
	ARRAY(struct coverage_group) list; /* by path, with NULL last */
	struct arena arena;
};

/* Fills in zeroed @groups, which borrow from @coverage. */
enum of_status coverage_groups_make(struct coverage_groups *groups, const struct coverage *coverage,
				    enum coverage_grouping grouping, struct of_error *err);
void coverage_groups_deinit(struct coverage_groups *groups);

#endif
