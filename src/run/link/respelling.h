/* What to tell a linker once an output shows what the functions are called. */
#ifndef RUN_LINK_RESPELLING_H
#define RUN_LINK_RESPELLING_H

#include "order/resolve.h"
#include "run/link/forecast.h"
#include "run/link/order_flags.h"

struct respelling {
	const struct resolved_order *resolved; /* against that output */
	const struct link_map *map;	       /* of that output; or NULL */
	const struct forecast *forecast;
	const struct script_survey *scripts;
};

/* Fills in a zeroed @entries, which borrow from the output and the map. */
enum of_status respell_order(const struct respelling *respelling, struct link_entries *entries,
			     struct of_error *err);

#endif
