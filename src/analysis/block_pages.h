/* The pages that each run's basic blocks touch, against the limit. */
#ifndef ANALYSIS_BLOCK_PAGES_H
#define ANALYSIS_BLOCK_PAGES_H

#include "analysis/pages.h"
#include "order/resolve.h"

struct block_pages_request {
	const struct profile *profile;
	const struct module_profile *view;
	const struct layout *linked;
	/* For a prediction: */
	const struct layout *ordered;
	const struct resolved_order *order;
	const struct block_list *list; /* or NULL */
};

/*
 * Adds the figures of blocks to results that pages_count() has made. @predicted is needed only with
 * an order. If the runs have no blocks, or not this binary's, their functions count whole.
 */
enum of_status block_pages_count(const struct block_pages_request *request,
				 struct pages_result *linked, struct pages_result *predicted,
				 struct of_error *err);

#endif
