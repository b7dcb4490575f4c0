/* Whether a coverage passes the user's gates. */
#ifndef ANALYSIS_COVERAGE_GATES_H
#define ANALYSIS_COVERAGE_GATES_H

#include "analysis/coverage/changes.h"
#include "analysis/coverage/required.h"

/* Zeroed, there are none. */
struct coverage_limits {
	bool limits_percent, limits_regressions;
	double least_percent;
	uint64_t most_regressions;
};

struct coverage_verdict {
	bool has_gates;
	text_array failures;	/* of every gate, so that one run shows all that is wrong */
	text_array flaky_lines; /* those that would let the gate on regressions pass */
	struct arena arena;
};

/* Fills in a zeroed @verdict. @changes and @requirements may be NULL. */
enum of_status coverage_judge(struct coverage_verdict *verdict,
			      const struct coverage_limits *limits, const struct coverage *coverage,
			      const struct coverage_changes *changes,
			      const struct requirements *requirements, struct of_error *err);
void coverage_verdict_deinit(struct coverage_verdict *verdict);

#endif
