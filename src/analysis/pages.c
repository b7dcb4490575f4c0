#include "analysis/pages.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"

const uint64_t standard_page_sizes[] = {4 << 10, 16 << 10, 64 << 10};

static enum of_status list_by_address(const struct module_profile *view,
				      const struct layout *layout, index_array *functions,
				      struct of_error *err)
{
	AUTO_FREE bool *ran = NULL;
	TRY(ALLOCATE(ran, view->binary->functions.count, err));
	ARRAY_EACH (run, view->runs)
		ARRAY_EACH (call, run->calls)
			for (uint32_t i = call->id; i != NO_INDEX;
			     i = binary_next_block(view->binary, i))
				ran[i] = true;
	for (size_t i = 0; i < view->binary->functions.count; i++)
		if (ran[layout->sequence[i]])
			TRY(ARRAY_PUSH(*functions, layout->sequence[i], err));
	return OF_OK;
}

static enum of_status count_standard(const struct module_profile *view, const struct layout *layout,
				     struct pages_result *result, struct of_error *err)
{
	AUTO_FREE index_array functions = {0};
	TRY(list_by_address(view, layout, &functions, err));
	for (size_t size = 0; size < STANDARD_PAGE_SIZE_COUNT; size++) {
		SCOPED(page_grid) struct page_grid grid = {0};
		TRY(page_grid_init_for(&grid, layout, &functions, standard_page_sizes[size], err));
		for (size_t run = 0; run < view->runs.count; run++)
			result->runs.items[run].standard[size] =
				page_grid_replay(&grid, &view->runs.items[run].calls, NULL);
	}
	return OF_OK;
}

static void draw_map(const bool *touched, size_t page_count, struct page_map *map)
{
	map->pages_per_cell = 1;
	while ((size_t)map->pages_per_cell * PAGE_MAP_CELLS < page_count)
		map->pages_per_cell++;
	map->cell_count = (page_count + map->pages_per_cell - 1) / map->pages_per_cell;
	for (size_t page = 0; page < page_count; page++)
		map->touched[page / map->pages_per_cell] += touched[page];
}

static enum of_status count_chosen(const struct module_profile *view, const struct layout *layout,
				   struct pages_result *result, struct of_error *err)
{
	SCOPED(page_grid) struct page_grid grid = {0};
	TRY(page_grid_init(&grid, layout, result->page_size, err));
	result->code_pages = grid.addresses.count;
	AUTO_FREE bool *touched = NULL;
	TRY(ALLOCATE(touched, result->code_pages, err));
	for (size_t i = 0; i < view->runs.count; i++) {
		const struct module_run *run = &view->runs.items[i];
		result->runs.items[i].header = run->header;
		result->runs.items[i].usage = page_grid_replay(&grid, &run->calls, NULL);
		for (size_t k = 0; k < grid.touched_count; k++)
			touched[grid.touched[k]] = true;
	}
	draw_map(touched, result->code_pages, &result->map);
	return OF_OK;
}

enum of_status pages_count(const struct module_profile *view, const struct layout *layout,
			   uint64_t page_size, struct pages_result *result, struct of_error *err)
{
	result->binary = view->binary;
	result->page_size = page_size;
	TRY(ARRAY_EXTEND(result->runs, view->runs.count, err));
	TRY(count_chosen(view, layout, result, err));
	return count_standard(view, layout, result, err);
}

void pages_result_deinit(struct pages_result *result)
{
	free(result->runs.items);
	data_pages_deinit(&result->data);
}

double pages_mean_ratio(const struct pages_result *result)
{
	double sum = 0;
	size_t count = 0;
	ARRAY_EACH (run, result->runs) {
		if (run->usage.functions) {
			sum += page_usage_ratio(&run->usage);
			count++;
		}
	}
	return count ? sum / count : 1;
}

const struct run_pages *pages_worst_run(const struct pages_result *result)
{
	const struct run_pages *worst = NULL;
	ARRAY_EACH (run, result->runs)
		if (run->usage.functions &&
		    (!worst || page_usage_ratio(&run->usage) > page_usage_ratio(&worst->usage)))
			worst = run;
	return worst;
}

enum of_status pages_check_floor(const struct pages_result *result, double max_ratio,
				 const char *subject, struct of_error *err)
{
	const struct run_pages *worst = pages_worst_run(result);
	if (!worst || !worst->usage.floor)
		return FAIL(err, OF_E_INPUT,
			    "%s: no code of a known size ran, so there is no floor for "
			    "--max-over-floor; record this build",
			    subject);
	if (page_usage_ratio(&worst->usage) <= max_ratio)
		return OF_OK;
	return FAIL(err, OF_E_CHECK,
		    "%s: the run in %s touches %" PRIu64 " page%s, %.3f times its floor of %" PRIu64
		    " and more than the %g of --max-over-floor; run `orderfile generate` on a "
		    "recording of this build, and link with the result",
		    subject, worst->header->source, worst->usage.pages, plural(worst->usage.pages),
		    page_usage_ratio(&worst->usage), worst->usage.floor, max_ratio);
}
