/* The ways to order functions. An algorithm is one file here, and one row in table.c. */
#ifndef ORDER_ALGORITHMS_ALGORITHM_H
#define ORDER_ALGORITHMS_ALGORITHM_H

#include "order/algorithms/training.h"

struct item_edge {
	uint32_t caller, callee; /* items */
	uint64_t count;
};

typedef ARRAY(struct item_edge) item_edge_array;

struct algorithm_input {
	const struct training *training; /* has at least one item */
	const item_edge_array *edges;	 /* one for each pair; only if the algorithm needs them */
};

struct algorithm {
	/* It aims at cache misses and not at pages, so `auto` does not try it. */
	bool needs_edges;
	/* It values an item by its place in the sequence, so a budget cuts off the end. */
	bool is_ranking;
	/* Fills @sequence with every item. */
	enum of_status (*arrange)(const struct algorithm_input *input, uint32_t *sequence,
				  struct of_error *err);
};

/* Ends with NULL. Of equally good ones, `auto` takes the first. */
extern const struct algorithm *const algorithms[];
/* "auto", then their names. Ends with NULL. */
extern const char *const algorithm_names[];

/* Not on offer: it picks the functions for a budget when the algorithm is no ranking. */
extern const struct algorithm demand_ranking;

/* NULL if there is none of that name, as for "auto". */
const struct algorithm *algorithm_find(const char *name);
const char *algorithm_name(const struct algorithm *algorithm);

#endif
