/* The files and flags that make one linker follow an order. */
#ifndef RUN_LINK_ORDER_FLAGS_H
#define RUN_LINK_ORDER_FLAGS_H

#include "order/entries.h"
#include "run/link/data_forecast.h"
#include "run/link/user_scripts.h"

/* The order in both spellings. One that the linker has no use for is empty. */
struct link_entries {
	struct entries symbols, sections;
};

void link_entries_deinit(struct link_entries *entries);
bool order_flags_need_sections(const struct script_survey *scripts, const struct linker *linker);

struct order_flags_request {
	const struct link_toolchain *toolchain; /* whose linker is known */
	const struct script_survey *scripts;
	const struct link_entries *entries;
	/* GNU ld puts the markers in place. Other linkers need order_flags_add_markers() later. */
	bool marks_region;
	const struct warnings *warnings;
	const struct data_forecast *data;
};

struct order_flags {
	struct link_changes changes;
	const char *script_path, *list_path, *markers_path, *data_path; /* each may be NULL */
};

/* Replaces the contents of @order_flags, which starts zeroed. */
enum of_status order_flags_make(const struct order_flags_request *request,
				struct order_flags *order_flags, struct of_error *err);
void order_flags_deinit(struct order_flags *order_flags);

struct marked_region {
	const char *section;
	uint64_t start, end; /* from the start of that output section */
};

#define UNKNOWN_REGION ((struct marked_region){.section = ".text"})

/* Defines the markers by offset. A later call moves them. */
enum of_status order_flags_add_markers(struct order_flags *order_flags, struct marked_region region,
				       struct stage *stage, struct of_error *err);

#endif
