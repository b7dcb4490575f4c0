#ifndef REPORT_COVERAGE_COVERAGE_H
#define REPORT_COVERAGE_COVERAGE_H

#include "analysis/coverage/changes.h"
#include "analysis/coverage/order_fit.h"
#include "analysis/coverage/required.h"
#include "report/report.h"

struct coverage_report {
	const struct coverage *coverage;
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
enum of_status report_coverage_qtools(struct report *report, const struct coverage_report *what,
				      struct of_error *err);

/* A percentage cut, not rounded, to one decimal: 100.0 only if nothing is lacking. */
double coverage_percent_shown(uint64_t part, uint64_t whole);

#endif
