/* What a split costs the runs that it was not made from. */
#ifndef ORDER_BLOCKS_HOLDOUT_H
#define ORDER_BLOCKS_HOLDOUT_H

#include "order/blocks/plan.h"
#include "order/blocks/split.h"
#include "order/planned_parts.h"

/* Means over the runs that have blocks, at pages of 4 KiB. */
struct split_score {
	size_t runs;
	double pages, unsplit_pages; /* both with the functions ordered */
	double limit;
	double blocks, cold_blocks; /* that ran */
	double seams;		    /* see parts_count_seams() */
	size_t worse_runs;	    /* that touch more pages for the split */
};

/* Fills in the zeroed scores. @request is what @split was made from, and has a holdout. */
enum of_status split_score(const struct block_plan_request *request,
			   const planned_part_array *parts, const struct split *split,
			   struct split_score *trained, struct split_score *held_out,
			   struct of_error *err);

#endif
