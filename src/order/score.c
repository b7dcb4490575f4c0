#include "order/score.h"

const uint64_t scored_page_sizes[] = {4 << 10, 16 << 10};

static enum of_status score_at(const struct layout *layout, const module_run_array *runs,
			       size_t size, struct order_score *score, struct of_error *err)
{
	SCOPED(page_grid) struct page_grid grid = {0};
	TRY(page_grid_init(&grid, layout, scored_page_sizes[size], err));
	double weights = 0, pages = 0, area = 0;
	score->runs = 0;
	ARRAY_EACH (run, *runs) {
		if (run->calls.count == 0)
			continue;
		struct page_usage usage = page_grid_replay(&grid, &run->calls, NULL);
		score->runs++;
		weights += run->header->weight;
		pages += run->header->weight * page_usage_ratio(&usage);
		area += run->header->weight * page_usage_area_ratio(&usage);
	}
	score->pages[size] = score->runs ? pages / weights : 1;
	score->area[size] = score->runs ? area / weights : 1;
	return OF_OK;
}

enum of_status order_score_layout(const struct layout *layout, const module_run_array *runs,
				  struct order_score *score, struct of_error *err)
{
	for (size_t size = 0; size < SCORED_PAGE_SIZE_COUNT; size++)
		TRY(score_at(layout, runs, size, score, err));
	return OF_OK;
}

enum of_status order_score_prediction(const struct sections *sections, const index_array *order,
				      const module_run_array *runs, struct order_score *score,
				      struct of_error *err)
{
	SCOPED(layout) struct layout layout = {0};
	TRY(layout_predict(&layout, sections, order, err));
	return order_score_layout(&layout, runs, score, err);
}

double order_score_cost(const struct order_score *score)
{
	/* A page costs a fault whenever it is touched, so the count matters more than the area. */
	const double area_share = 0.1;
	double cost = 0;
	for (size_t size = 0; size < SCORED_PAGE_SIZE_COUNT; size++)
		cost += (1 - area_share) * score->pages[size] + area_share * score->area[size];
	return cost / SCORED_PAGE_SIZE_COUNT;
}
