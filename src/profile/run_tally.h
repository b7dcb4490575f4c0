/* Which runs a fold could use, and whether their costs add up. A zeroed tally has seen none. */
#ifndef PROFILE_RUN_TALLY_H
#define PROFILE_RUN_TALLY_H

#include <limits.h>

#include "trace/event.h"

struct noted_run {
	char source[PATH_MAX];
	unsigned content;
	enum unit unit;
};

struct run_tally {
	size_t used, skipped;
	enum unit unit; /* of the costs; UNIT_NONE if no run has any */
	bool has_calls; /* some run counts them */
	bool mixes_units;
	struct noted_run first_skipped, first_measured, other_unit;
};

/*
 * Notes a run, of which @source is the kind of content to take costs from, or 0 if it has none that
 * will do. Returns whether to use it, which is not so if its unit differs from the others'.
 */
bool run_tally_add(struct run_tally *tally, const struct run_header *run, unsigned source);

enum run_need {
	NEED_COSTS,
	NEED_STACKS,
	NEED_CALLS,
};

/* Fails if units are mixed or no run was used, saying how to record one. Warns of any skipped. */
enum of_status run_tally_check(const struct run_tally *tally, enum run_need need,
			       const struct warnings *warnings, struct of_error *err);

#endif
