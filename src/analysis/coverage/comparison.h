/* The comparison with one baseline, which the two units pair their functions for. */
#ifndef ANALYSIS_COVERAGE_COMPARISON_H
#define ANALYSIS_COVERAGE_COMPARISON_H

#include "analysis/coverage/changes.h"

/* What the baseline says of a present function. A later state replaces an earlier one. */
enum __attribute__((packed)) past {
	PAST_ABSENT,
	PAST_NEVER_RAN,
	PAST_RAN,
	PAST_RAN_AND_IS_LOST, /* and nothing that it has become runs now */
};

struct comparison {
	const struct coverage *coverage;
	const struct baseline *baseline;
	uint32_t *successors; /* by module of the baseline: a covered one, or NO_INDEX */

	/* The pairing fills these in. */
	enum past *past; /* by row of the coverage */
	/* By function of the baseline: a row that it has become, or one of these. */
	uint32_t *heirs;
};

#define HEIR_IS_GONE NO_INDEX
#define HEIR_IS_NOT_COUNTED (NO_INDEX - 1)

enum of_status pair_binary_functions(struct comparison *comparison, struct of_error *err);
enum of_status pair_source_functions(struct comparison *comparison, struct of_error *err);

/* After the pairing. Fails if the baseline has other modules, and little of its code is there. */
enum of_status check_same_program(const struct comparison *comparison, struct of_error *err);

/* Takes a function off the list of those no longer covered if another copy of it does its work. */
enum of_status excuse_copies(struct coverage_changes *changes, struct coverage *coverage,
			     struct of_error *err);

#endif
