/* Divides the functions that ran by phase, and lets an algorithm order each phase on its own. */
#ifndef ORDER_ALGORITHMS_PHASES_H
#define ORDER_ALGORITHMS_PHASES_H

#include "order/algorithms/algorithm.h"
#include "order/function_edges.h"
#include "order/score.h"

struct phase {
	struct training training;
	item_edge_array edges;
};

struct phases {
	ARRAY(struct phase) list; /* start-up first */
};

/*
 * Fills in a zeroed @phases. A function belongs to the earliest phase that any run calls it in.
 * Those that are @taken, by function, are left out. @edges may be NULL. The runs may also call
 * @parts planned parts, which are numbered after the binary's functions.
 */
enum of_status phases_init(struct phases *phases, const struct sections *sections, size_t parts,
			   const module_run_array *runs, const bool *taken,
			   const function_edge_array *edges, struct of_error *err);
void phases_deinit(struct phases *phases);

/* Appends the first namesake of each function to @functions. */
enum of_status phases_arrange(const struct phases *phases, const struct algorithm *algorithm,
			      index_array *functions, struct of_error *err);

#endif
