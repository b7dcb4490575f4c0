/* Credit for the code that a covered file shares with the other programs of a recording. */
#ifndef ANALYSIS_COVERAGE_TEST_PROGRAMS_H
#define ANALYSIS_COVERAGE_TEST_PROGRAMS_H

#include "analysis/coverage/coverage.h"

/* Raises the modules' states. Every recorded build that is not covered is a test program. */
enum of_status coverage_credit_test_programs(struct coverage *coverage, struct of_error *err);

#endif
