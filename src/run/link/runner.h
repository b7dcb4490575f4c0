/* Runs the user's command, as often as is needed, so that it looks like one run from outside. */
#ifndef RUN_LINK_RUNNER_H
#define RUN_LINK_RUNNER_H

#include "run/link/blocks.h"
#include "run/link/lto_cache.h"

struct link_runner {
	/* The members to set: */
	const struct link_toolchain *toolchain;
	FILE *diagnostics;
	const char *source; /* what standard input had, if the command reads it; or NULL */
	/* gcc's LTO compiles during the link, and forgets the objects' -ffunction-sections. */
	bool splits_functions, splits_data;
	const struct block_list *blocks; /* or NULL */
	bool avoids_commands_map; /* set it between runs, if that map has proven to be another's */

	unsigned runs;
	const char *input_path, *printed_path;
	struct lto_cache cache;
	/* Of the last run: */
	const char *map_path;  /* or NULL */
	bool has_commands_map; /* that path is the one that the command names */
	bool diverted_map;     /* from where the command wanted it */
};

enum link_mode {
	LINK_TO_CHECK, /* it keeps the symbols of all functions */
	LINK_WITH_MAP, /* the same, and there is a map */
	LINK_AS_ASKED,
};

/* Has the stage keep the older side files. Call it before the first run. */
enum of_status link_runner_prepare(struct link_runner *runner, struct of_error *err);

/* Messages are shown for the first run, and for one that fails. */
enum of_status link_runner_run(struct link_runner *runner, const struct link_changes *changes,
			       enum link_mode mode, struct of_error *err);

/* Copies what the last run wrote to standard output, such as a map, to @stream. */
enum of_status link_runner_print(const struct link_runner *runner, FILE *stream,
				 struct of_error *err);

#endif
