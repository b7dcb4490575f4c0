/* What the algorithms work on: the functions of one phase, and the runs that call them. */
#ifndef ORDER_ALGORITHMS_TRAINING_H
#define ORDER_ALGORITHMS_TRAINING_H

#include "profile/module_profile.h"
#include "sections/sections.h"

/* What an order file can place: a function, together with the statics that share its name. */
struct item {
	uint32_t function; /* the first of those */
	uint64_t size;	   /* of all of them, with the padding that they need */
	double demand;	   /* the weights of the runs that call it, added up */
	double lateness;   /* how far into those runs that happens on average, from 0 to 1 */
};

struct training_run {
	index_array items; /* in order of first call; never empty */
	uint64_t weight;
	/* What a wasted byte costs it: its weight over its size. The largest is 1. */
	double stake;
	uint64_t digest; /* of its functions */
};

struct training {
	/* In order of first call, with heavier runs first and equal ones in the order given. */
	ARRAY(struct item) items;
	/* By falling stake, in a sequence that does not depend on the one given. */
	ARRAY(struct training_run) runs;
};

/*
 * Fills in a zeroed @training. The calls of @runs are of first namesakes only, each once a run.
 * @item_of, by function, is scratch space that is zeroed and is left so.
 */
enum of_status training_init(struct training *training, const struct sections *sections,
			     const struct module_run *runs, size_t run_count, uint32_t *item_of,
			     struct of_error *err);
void training_deinit(struct training *training);

/* Fills @sequence with every item, by rising lateness. */
enum of_status training_by_lateness(const struct training *training, uint32_t *sequence,
				    struct of_error *err);

#endif
