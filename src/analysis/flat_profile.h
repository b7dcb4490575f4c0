/* The flat profile: functions by their own cost, highest first. */
#ifndef ANALYSIS_FLAT_PROFILE_H
#define ANALYSIS_FLAT_PROFILE_H

#include "analysis/shown_names.h"
#include "profile/flat_costs.h"

struct flat_row {
	const struct function *function;
	const struct module *module;
	const char *shown_name;
	uint64_t self, calls;
	uint64_t running; /* the sum of `self` up to and including this row */
};

struct flat_profile {
	ARRAY(struct flat_row) rows; /* those with a cost or a call; ties are by name */
	uint64_t total, calls;
	enum unit unit; /* UNIT_NONE if there are only calls */
	bool has_calls;
	struct shown_names names;
};

/*
 * Fills in a zeroed @profile, which borrows from the catalog. @chosen_modules has a flag for each
 * module; NULL means all.
 */
enum of_status flat_profile_init(struct flat_profile *profile, const struct flat_costs *costs,
				 const struct catalog *catalog, const bool *chosen_modules,
				 bool demangles, struct of_error *err);
void flat_profile_deinit(struct flat_profile *profile);

/* 0 of nothing is 0. */
static inline double share_of_total(uint64_t part, uint64_t total)
{
	return total ? 100.0 * (double)part / (double)total : 0;
}

#endif
