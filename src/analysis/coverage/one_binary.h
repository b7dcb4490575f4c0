/* The binary that the user names with -b, and the modules of the traces that are builds of it. */
#ifndef ANALYSIS_COVERAGE_ONE_BINARY_H
#define ANALYSIS_COVERAGE_ONE_BINARY_H

#include "analysis/coverage/coverage.h"

/* The other modules that match @pattern, which may be NULL, are left as test programs. */
enum of_status coverage_add_binary(struct coverage *coverage, const struct binary *binary,
				   const char *pattern, struct of_error *err);

#endif
