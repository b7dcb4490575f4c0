/* Makes a block list from the blocks that ran. */
#ifndef ORDER_BLOCKS_PLAN_H
#define ORDER_BLOCKS_PLAN_H

#include "order/blocks/list.h"
#include "profile/block_runs.h"

struct block_plan_request {
	const struct block_runs *runs;
	const bool *is_held_out;      /* by run; or NULL */
	const index_array *functions; /* those that the order lists */
	const struct warnings *warnings;
};

/* Fills in a zeroed @list, which borrows names from the binary. It may be empty. */
enum of_status block_plan_make(const struct block_plan_request *request, struct block_list *list,
			       struct of_error *err);

#endif
