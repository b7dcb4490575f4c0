/* The files and flags that make one linker follow an order. */
#ifndef RUN_LINK_DIRECTIONS_H
#define RUN_LINK_DIRECTIONS_H

#include "order/write.h"
#include "run/link/command_line.h"
#include "run/link/stage.h"
#include "run/link/user_scripts.h"

struct directions {
	struct link_changes changes;
	struct script_survey survey;
	const char *list_path;	  /* for an ordering option; or NULL */
	const char *markers_path; /* or NULL */
};

struct marked_region {
	const char *section;
	uint64_t start, end; /* from the start of that output section */
};

/*
 * Fills in a zeroed @directions, for the linker that made @spelling's map. If @marks_region, GNU ld
 * is told to define the markers; other linkers need directions_add_markers().
 */
enum of_status directions_make(const struct link_command *command,
			       const struct write_request *spelling, bool marks_region,
			       struct stage *stage, struct directions *directions,
			       struct of_error *err);
/* Defines the markers by offset. A later call moves them. */
enum of_status directions_add_markers(struct directions *directions, struct marked_region region,
				      struct stage *stage, struct of_error *err);
void directions_deinit(struct directions *directions);

#endif
