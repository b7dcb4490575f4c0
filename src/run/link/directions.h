/* The files and flags that make one linker follow an order. */
#ifndef RUN_LINK_DIRECTIONS_H
#define RUN_LINK_DIRECTIONS_H

#include "order/entries.h"
#include "run/link/data_forecast.h"
#include "run/link/user_scripts.h"

/* The order in both spellings. One that the linker has no use for is empty. */
struct link_entries {
	struct entries symbols, sections;
};

void link_entries_deinit(struct link_entries *entries);
bool directions_need_sections(const struct script_survey *scripts, const struct linker *linker);

struct direction_request {
	const struct link_toolchain *toolchain; /* whose linker is known */
	const struct script_survey *scripts;
	const struct link_entries *entries;
	/* GNU ld puts the markers in place. Other linkers need directions_add_markers() later. */
	bool marks_region;
	const struct warnings *warnings;
	const struct data_forecast *data;
};

struct directions {
	struct link_changes changes;
	const char *script_path, *list_path, *markers_path, *data_path; /* each may be NULL */
};

/* Replaces what @directions had. They start zeroed. */
enum of_status directions_make(const struct direction_request *request,
			       struct directions *directions, struct of_error *err);
void directions_deinit(struct directions *directions);

struct marked_region {
	const char *section;
	uint64_t start, end; /* from the start of that output section */
};

#define UNKNOWN_REGION ((struct marked_region){.section = ".text"})

/* Defines the markers by offset. A later call moves them. */
enum of_status directions_add_markers(struct directions *directions, struct marked_region region,
				      struct stage *stage, struct of_error *err);

#endif
