/* Computes an order from a profile. */
#ifndef ORDER_ORDERING_H
#define ORDER_ORDERING_H

#include "order/function_edges.h"
#include "order/planned_parts.h"
#include "order/score.h"

/* Zeroed options, or NULL, mean `auto` over every function that ran. */
struct ordering_options {
	const char *algorithm;		  /* one of algorithm_names */
	const function_edge_array *edges; /* between functions; see ordering_needs_edges() */
	const index_array *first;	  /* functions to put first, whether or not they ran */
	const index_array *excluded; /* functions to leave out, even if they are among `first` */
	uint64_t budget;	     /* the most bytes to list, unless `first` alone has more */
	size_t holdout;		     /* how many runs, evenly spread, only to score on */
	const struct part_uses
		*parts; /* to place among the functions; see ordering_places_parts() */
};

struct ordering {
	index_array functions;	  /* of the view's binary, each once */
	planned_part_array parts; /* in order */
	uint64_t bytes;
	const char *algorithm; /* the one that was used */
	size_t over_budget;    /* functions that ran, and that the budget had no room for */
	bool *is_held_out;     /* by run of the view */
	/* Only with a holdout: */
	struct order_score trained, held_out, held_out_as_linked;
};

/* Fills in a zeroed @ordering. Weights and phases are those of the view's runs. */
enum of_status ordering_compute(const struct module_profile *view,
				const struct ordering_options *options, struct ordering *ordering,
				struct of_error *err);
void ordering_deinit(struct ordering *ordering);

bool ordering_needs_edges(const char *algorithm);
bool ordering_places_parts(const char *algorithm);

#endif
