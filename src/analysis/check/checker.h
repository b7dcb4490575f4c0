/* The state of a check, which check.c and excuses.c share. */
#ifndef ANALYSIS_CHECK_CHECKER_H
#define ANALYSIS_CHECK_CHECKER_H

#include "analysis/check/check.h"
#include "analysis/check/lineup.h"
#include "linker/origin.h"

#define NO_PROBLEM PROBLEM_KIND_COUNT

struct checker {
	const struct resolved_order *resolved;
	const struct binary *binary;
	struct check_options options;
	enum linker linker;
	uint64_t libraries_address;
	bool libraries_have_moved;
	const struct section *main_section; /* the output section with most of the list, if any */
	struct lineup lineup;
	bool *grouped_constructors; /* by function; NULL unless they are excused */

	size_t judged, judged_in_place;
	bool looks_ordered;
};

static inline const struct function *function_at(const struct checker *checker, uint32_t index)
{
	return &checker->binary->functions.items[index];
}

/* excuses.c */

const struct section *checker_find_main_section(const struct checker *checker);
/* What the link map says of @function. Zeroed if there is no map. */
struct origin checker_find_origin(const struct checker *checker, const struct function *function);
/* Why @function need not be in place, or NO_PROBLEM. */
enum problem_kind checker_find_excuse(const struct checker *checker,
				      const struct function *function);
/* Fills in the roles of the lineup, and counts the functions to judge. */
void checker_assign_roles(struct checker *checker);

#endif
