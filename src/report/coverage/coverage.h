#ifndef REPORT_COVERAGE_COVERAGE_H
#define REPORT_COVERAGE_COVERAGE_H

#include "analysis/coverage/gates.h"
#include "analysis/coverage/order_fit.h"
#include "report/report.h"

struct coverage_report {
	const struct coverage *coverage;
	const struct coverage_verdict *verdict; /* only Markdown shows it */
	/* Each of these may be NULL. */
	const struct coverage_changes *changes;
	const struct order_fit *order_fit;
	const struct requirements *requirements;

	const char *by;	  /* one of coverage_arrangements; NULL lists only the largest functions */
	bool totals_only; /* no function is listed */
	const struct warnings *warnings;
};

/* The values of --by, ending with NULL. */
extern const char *const coverage_arrangements[];

enum of_status report_coverage_text(struct report *report, const struct coverage_report *what,
				    struct of_error *err);
enum of_status report_coverage_json(struct report *report, const struct coverage_report *what,
				    struct of_error *err);
enum of_status report_coverage_csv(struct report *report, const struct coverage_report *what,
				   struct of_error *err);
enum of_status report_coverage_lcov(struct report *report, const struct coverage_report *what,
				    struct of_error *err);
enum of_status report_coverage_markdown(struct report *report, const struct coverage_report *what,
					struct of_error *err);
enum of_status report_coverage_cobertura(struct report *report, const struct coverage_report *what,
					 struct of_error *err);
enum of_status report_coverage_qtools(struct report *report, const struct coverage_report *what,
				      struct of_error *err);

extern const char *const coverage_change_headings[CHANGE_KIND_COUNT];
#define FLAKY_HEADING "No longer covered, but listed as flaky"

/* With a @baseline, the row is its own. */
static inline const struct module *coverage_module_of(const struct coverage *coverage,
						      const struct baseline *baseline,
						      const struct coverage_function *row)
{
	return baseline ? &baseline->modules.items[row->module].module
			: &coverage->modules.items[row->module].module;
}

#endif
