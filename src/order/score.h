/* How near a layout comes to the floor, over several runs. */
#ifndef ORDER_SCORE_H
#define ORDER_SCORE_H

#include "order/page_model.h"
#include "profile/module_profile.h"

enum {
	SCORED_PAGE_SIZE_COUNT = 2
};

/* 4 and 16 KiB. */
extern const uint64_t scored_page_sizes[SCORED_PAGE_SIZE_COUNT];

typedef ARRAY(struct module_run) module_run_array;

/* Means over the runs in which something ran, by weight. 1 is the floor. */
struct order_score {
	size_t runs;
	double pages[SCORED_PAGE_SIZE_COUNT];
	double area[SCORED_PAGE_SIZE_COUNT];
};

enum of_status order_score_layout(const struct layout *layout, const module_run_array *runs,
				  struct order_score *score, struct of_error *err);
enum of_status order_score_prediction(const struct sections *sections, const index_array *order,
				      const module_run_array *runs, struct order_score *score,
				      struct of_error *err);

/* One figure to compare orders by. Lower is better. */
double order_score_cost(const struct order_score *score);

#endif
