/* Runs a user's link with an order applied, and checks the result. */
#ifndef RUN_LINK_LINK_H
#define RUN_LINK_LINK_H

#include "analysis/check/check.h"
#include "run/link/command_line.h"

struct link_request {
	const struct link_command *command; /* one that is a link */
	const struct order *order;
	const struct binary *old_binary; /* or NULL */
	struct check_limits limits;
	bool marks_region;
	FILE *printed;	   /* gets what the last link wrote to its standard output */
	FILE *diagnostics; /* gets the messages of a link after the first, if that fails */
	const struct warnings *warnings;
	const struct warnings *notes; /* why there is another link; may be NULL */
};

/* A link's result, and all that it borrows from. */
struct link_outcome {
	bool links_nothing; /* the command was not run, and is to run untouched */
	bool was_checked;
	struct check_result check;

	struct binary *binary;
	struct resolved_order resolved;
	struct link_map *map;	   /* NULL if none was needed */
	struct binary *map_binary; /* what that describes: `binary`, or an earlier output */
};

/*
 * Fills in a zeroed @outcome, on failure too. The status is OF_E_CHECK if the check fails. Unless
 * it is OF_OK, an existing output and its side files are as they were.
 */
enum of_status link_with_order(const struct link_request *request, struct link_outcome *outcome,
			       struct of_error *err);
void link_outcome_deinit(struct link_outcome *outcome);

#endif
