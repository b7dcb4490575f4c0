/* How well an order file still fits what runs. */
#ifndef ANALYSIS_COVERAGE_ORDER_FIT_H
#define ANALYSIS_COVERAGE_ORDER_FIT_H

#include "analysis/coverage/coverage.h"
#include "order/order.h"

struct order_fit {
	const struct order *order;
	struct coverage_totals listed;
	coverage_function_list ran_unlisted;	 /* by address */
	coverage_function_list listed_never_run; /* in the file's order */
	text_array missing;			 /* names that the binary lacks */
};

/* Fills in a zeroed @fit, which borrows from both. The coverage must be of one module. */
enum of_status order_fit_find(struct order_fit *fit, const struct coverage *coverage,
			      const struct order *order, struct of_error *err);
void order_fit_deinit(struct order_fit *fit);

#endif
