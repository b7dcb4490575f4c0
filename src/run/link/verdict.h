/* Checks the output of one link, and says whether another link could do better. */
#ifndef RUN_LINK_VERDICT_H
#define RUN_LINK_VERDICT_H

#include "run/link/forecast.h"
#include "run/link/link.h"
#include "run/link/order_flags.h"

/* A link's result, and all that it borrows from. */
struct link_outcome {
	bool was_checked;
	struct check_result check;

	struct binary *binary;
	struct resolved_order resolved;
	struct link_map *map;	   /* NULL if none was needed */
	struct binary *map_binary; /* what that describes: `binary`, or an earlier output */
};

void link_outcome_deinit(struct link_outcome *outcome);

/* Replaces the outcome's binary by the file that has just been linked, and resolves the order. */
enum of_status verdict_open_output(const struct link_request *request, struct link_outcome *outcome,
				   struct of_error *err);
/* Checks that binary, with the map if the outcome has one. A check that fails is no error. */
enum of_status verdict_check(const struct link_request *request, struct link_outcome *outcome,
			     struct of_error *err);
/*
 * Checks it again, with the link's objects for evidence. That result is kept, and is *@is_final, if
 * it proves a pass that was unproven or shows that no link could mend a failure.
 */
enum of_status verdict_by_objects(const struct link_request *request,
				  const struct link_toolchain *toolchain,
				  struct link_outcome *outcome, bool *is_final,
				  struct of_error *err);
/* OF_OK if the check passed, and `orderfile check` would pass too. */
enum of_status verdict_status(const struct link_request *request, struct link_outcome *outcome,
			      struct of_error *err);

/* Whether the names or the blocks alone fail the check, so that no link can pass. */
bool verdict_is_hopeless(const struct check_result *check);
/* How many functions are out of place, and were not asked for in the right spelling. */
size_t verdict_count_misspelt(const struct link_outcome *outcome, const struct forecast *forecast);
/* Whether a check without a map has proven all that a map could. */
bool verdict_is_settled(const struct check_result *check, const struct forecast *forecast);
/* Whether entries made from a map would change anything. */
bool verdict_shows_better_entries(const struct check_result *check);

#endif
