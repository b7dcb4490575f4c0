/*
 * What to tell a linker before anything has been linked. The input objects say which section each
 * listed name is in, and whether that holds other functions. Code that is still to be compiled gets
 * every section name that a compiler might choose. None of this is trusted: the check decides.
 */
#ifndef RUN_LINK_FORECAST_H
#define RUN_LINK_FORECAST_H

#include "base/groups.h"
#include "order/entries.h"
#include "order/listed_names.h"
#include "run/link/toolchain.h"

/* What the objects say of a listed name. */
struct name_facts {
	bool is_defined;
	bool moves_alone; /* some section holds it and no unrelated function */
};

struct forecast {
	const struct link_toolchain *toolchain;
	struct listed_names names;
	struct id_table ids;	       /* of those names, by their place */
	struct id_table written_cold;  /* the names that the order has under `.text.unlikely.` */
	struct name_facts *facts;      /* by name */
	struct groups sections;	       /* by name: its indexes into `section_names` */
	text_array section_names;      /* of the sections that a name can pick */
	bool has_gcc_lto, has_bitcode; /* among the objects */
	bool has_odd_sections;	       /* only a map can tell whether their names pick them */
	bool lists_initialisers;       /* an entry is `.text.startup` */
	struct arena arena;
};

/* Fills in a zeroed @forecast, which borrows from @order and @toolchain. */
enum of_status forecast_init(struct forecast *forecast, const struct order *order,
			     const struct link_toolchain *toolchain, struct of_error *err);
void forecast_deinit(struct forecast *forecast);

/* Fills in a zeroed @entries. */
enum of_status forecast_entries(struct forecast *forecast, bool by_symbol, struct entries *entries,
				struct of_error *err);

/*
 * Without a map, entries that were guessed from a binary lack `.text.startup`, where clang has all
 * initialisers. This adds it at the first of them.
 */
enum of_status forecast_add_initialisers(const struct forecast *forecast,
					 const struct sections *sections, struct entries *entries,
					 struct of_error *err);

/* Whether the forecast entries did all that could be done for @function. */
bool forecast_covers(const struct forecast *forecast, const struct function *function,
		     bool by_symbol);

#endif
