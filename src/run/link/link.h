/* Runs a user's link with an order applied, and checks the result. */
#ifndef RUN_LINK_LINK_H
#define RUN_LINK_LINK_H

#include "analysis/check/check.h"
#include "run/link/command_line.h"

struct link_request {
	const struct link_command *command; /* one that is a link */
	const struct order *order;
	const struct binary *old_binary; /* or NULL */
	const struct block_list *blocks; /* or NULL */
	struct check_limits limits;
	bool marks_region;
	FILE *printed;	   /* gets what the last link wrote to its standard output */
	FILE *diagnostics; /* gets the messages of a link after the first, if that fails */
	const struct warnings *warnings;
	const struct warnings *notes; /* why there is another link; may be NULL */
	void (*report)(const struct check_result *check); /* is given the check that decides */
};

/*
 * The status is OF_E_CHECK if the check fails. Unless it is OF_OK, an existing output and its side
 * files are as they were. *@links_nothing is set for a command that turns out to write no program.
 * That one has not been run.
 */
enum of_status link_with_order(const struct link_request *request, bool *links_nothing,
			       struct of_error *err);

#endif
