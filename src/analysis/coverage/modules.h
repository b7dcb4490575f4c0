/* The binaries that coverage is about, and what ran in each. */
#ifndef ANALYSIS_COVERAGE_MODULES_H
#define ANALYSIS_COVERAGE_MODULES_H

#include "analysis/coverage/coverage.h"

/* Fills in coverage->modules, with `module` and `ran` of each. */
enum of_status coverage_find_modules(struct coverage *coverage, struct profile *profile,
				     const struct trace_request *request, bool needs_every_module,
				     struct of_error *err);

#endif
