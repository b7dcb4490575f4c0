/* The functions that never ran, in the order in which a report shows them. */
#ifndef REPORT_COVERAGE_NEVER_RUN_H
#define REPORT_COVERAGE_NEVER_RUN_H

#include "analysis/coverage/coverage.h"
#include "report/report.h"

const char *never_run_heading(const struct coverage *coverage);

static inline uint64_t never_run_count(const struct coverage_totals *totals)
{
	return totals->functions - totals->covered - totals->unknown;
}

/* The largest first, and no more than @limit. */
enum of_status never_run_by_size(const struct coverage *coverage, size_t limit,
				 coverage_function_list *list, struct of_error *err);

/* By name as @report shows it; with @by_module, by module first. */
enum of_status never_run_by_name(const struct coverage *coverage, struct report *report,
				 bool by_module, coverage_function_list *list,
				 struct of_error *err);

#endif
