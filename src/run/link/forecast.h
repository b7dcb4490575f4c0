/*
 * What to tell a linker before anything has been linked. The input objects say which section each
 * listed name is in, and whether that holds other functions. Code that is still to be compiled gets
 * every section name that a compiler might choose. None of this is trusted: the check decides.
 */
#ifndef RUN_LINK_FORECAST_H
#define RUN_LINK_FORECAST_H

#include "order/entries.h"
#include "run/link/object_facts.h"

struct forecast {
	const struct link_toolchain *toolchain;
	struct listed_names names;
	struct id_table written_cold; /* the names that the order has under `.text.unlikely.` */
	struct object_facts objects;
	bool lists_initialisers; /* an entry is `.text.startup` */
};

/* Fills in a zeroed @forecast, which borrows from @order and @toolchain. */
enum of_status forecast_init(struct forecast *forecast, const struct order *order,
			     const struct link_toolchain *toolchain, bool needs_sections,
			     struct of_error *err);
void forecast_deinit(struct forecast *forecast);

/* Fills in a zeroed @entries. */
enum of_status forecast_entries(struct forecast *forecast, bool by_symbol, struct entries *entries,
				struct of_error *err);

/* Whether the listed @name of @binary is known to share its section with unrelated functions. */
bool forecast_is_stuck(const struct forecast *forecast, const struct binary *binary,
		       const char *name);

/* Whether the forecast entries did all that could be done for @function. */
bool forecast_covers(const struct forecast *forecast, const struct function *function);

#endif
