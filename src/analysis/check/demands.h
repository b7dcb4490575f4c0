/* What an order asks of each function, given what the table of input sections says can move. */
#ifndef ANALYSIS_CHECK_DEMANDS_H
#define ANALYSIS_CHECK_DEMANDS_H

#include "analysis/check/check.h"
#include "analysis/check/region.h"

struct demands {
	const struct resolved_order *resolved;
	const struct sections *sections;
	bool trusts_guesses;

	const struct section *output; /* the output section with most of the list, if any */
};

#define NO_EXCUSE PROBLEM_KIND_COUNT

struct excuse {
	enum problem_kind kind;
	bool is_guess;
	bool only_in_region; /* the function may be out of order, but not outside the region */
};

/* Given the first three members of @demands, fills in the rest, and zeroed @places by function. */
enum of_status demands_assign(struct demands *demands, struct place *places, struct of_error *err);

/* Why a listed function need not be in place. */
struct excuse demands_find_excuse(const struct demands *demands, uint32_t function);
/*
 * An option can split `.text` into groups such as `.text.hot`. Their code cannot join the region,
 * but linkers still order each group. Whether the listed @function shows that one was not.
 */
bool demands_break_order_elsewhere(const struct demands *demands, const struct place *places,
				   uint32_t function);

/* Whether @function may have been left out because @entry, which means both, was for @placed. */
struct excuse demands_excuse_namesake(const struct demands *demands,
				      const struct resolved_entry *entry, uint32_t function,
				      uint32_t placed);

#endif
