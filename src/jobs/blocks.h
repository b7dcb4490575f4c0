/* The block list that goes with an order that was just made. */
#ifndef JOBS_BLOCKS_H
#define JOBS_BLOCKS_H

#include "order/blocks/holdout.h"
#include "order/ordering.h"

struct blocks_job {
	char *text;			/* of the list; NULL if none was made */
	size_t listed, split;		/* functions, and those of them that get a cold part */
	size_t parts;			/* beside the functions themselves and their cold parts */
	uint64_t hot_bytes, cold_bytes; /* of the listed functions */
	struct split_score trained, held_out; /* only with a holdout */
};

/*
 * @view is of @profile, and its binary is a file. @ordering was made with @wishes. If the list
 * gives functions further parts, it is made anew, with those in it.
 */
enum of_status blocks_job_run(struct blocks_job *job, const struct profile *profile,
			      const struct module_profile *view,
			      const struct ordering_options *wishes, struct ordering *ordering,
			      struct of_error *err);
void blocks_job_deinit(struct blocks_job *job);

#endif
