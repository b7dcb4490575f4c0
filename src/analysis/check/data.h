/*
 * Whether the listed data lies together at the start of `.rodata`, judged by address alone. Its
 * order there does not count, and nor does data without a symbol, which no order file lists.
 */
#ifndef ANALYSIS_CHECK_DATA_H
#define ANALYSIS_CHECK_DATA_H

#include "linker/map.h"
#include "order/resolve.h"

enum data_state {
	DATA_PLACED,
	DATA_MISPLACED,
	DATA_MISSING,
	DATA_IMMOVABLE, /* of the toolchain, or not read-only; it never fails a check */
	DATA_STATE_COUNT,
};

struct data_problem {
	const char *name;
	uint64_t line;
	enum data_state state;
	const struct data_object *object; /* NULL if it is missing */
	const struct map_row *origin;	  /* its input section; NULL without a map */
};

/* It borrows from the resolved order and the map. */
struct data_check {
	size_t listed; /* objects, and missing names; 0 if the order has no data */
	size_t counts[DATA_STATE_COUNT];
	size_t misplaced_bare;		     /* those that a bare symbol lists */
	size_t names, lost_names;	     /* of functions and data together */
	uint64_t start, end, unlisted_bytes; /* of the region that holds what is in place */
	ARRAY(struct data_problem) problems; /* in the order of the file */
};

#define DATA_MISPLACED_CAUSE                                                                       \
	"behind data that is not listed: built without -fdata-sections, or the linker was not "    \
	"told"
#define DATA_MISPLACED_WAY_OUT "compile with -fdata-sections and link through `orderfile link`"

/* Fills in a zeroed @check. @map may be NULL. */
enum of_status data_check_init(struct data_check *check, const struct resolved_order *resolved,
			       const struct link_map *map, struct of_error *err);
void data_check_deinit(struct data_check *check);

/* Only the counts of names, which hold before a link too. */
struct data_check data_check_of_names(const struct resolved_order *resolved);

/* The gates, which fail with OF_E_CHECK. Limits are in percent, and @err may be NULL. */
enum of_status data_check_missing(const struct data_check *check, const char *order_path,
				  const char *binary_path, double max_missing,
				  struct of_error *err);
enum of_status data_check_misplaced(const struct data_check *check, const char *order_path,
				    const char *binary_path, double max_misplaced,
				    struct of_error *err);

#endif
