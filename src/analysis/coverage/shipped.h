/* The files that ship, whether or not anything loaded them. */
#ifndef ANALYSIS_COVERAGE_SHIPPED_H
#define ANALYSIS_COVERAGE_SHIPPED_H

#include "analysis/coverage/coverage.h"

/* Adds every ELF file under coverage->options.shipped, once. */
enum of_status coverage_add_shipped(struct coverage *coverage, const struct binary_options *opening,
				    struct of_error *err);

#endif
