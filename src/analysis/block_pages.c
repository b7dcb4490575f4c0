#include "analysis/block_pages.h"

#include "base/text.h"
#include "order/blocks/relinking.h"

static struct block_usage as_whole_functions(const struct page_usage *usage)
{
	return (struct block_usage){0, usage->bytes, usage->pages, usage->floor};
}

/* A product's total needs a figure for each of its modules. */
static void count_whole_functions(struct pages_result *result)
{
	ARRAY_EACH (run, result->runs) {
		run->blocks = as_whole_functions(&run->usage);
		for (size_t i = 0; i < STANDARD_PAGE_SIZE_COUNT; i++)
			run->standard_blocks[i] = as_whole_functions(&run->standard[i]);
	}
}

static enum of_status count_runs(const struct block_runs *runs, const struct block_layout *layout,
				 struct pages_result *result, struct of_error *err)
{
	for (size_t i = 0; i < runs->runs.count; i++) {
		const struct block_run *run = &runs->runs.items[i];
		struct run_pages *pages = &result->runs.items[i];
		TRY(block_layout_count(layout, run, &result->page_size, 1, &pages->blocks, err));
		TRY(block_layout_count(layout, run, standard_page_sizes, STANDARD_PAGE_SIZE_COUNT,
				       pages->standard_blocks, err));
	}
	return OF_OK;
}

static enum of_status apply_list(const struct block_pages_request *request,
				 struct block_layout *layout, struct of_error *err)
{
	TRY(block_map_require(layout->map, err));
	SCOPED(split) struct split split = {0};
	TRY(split_init(&split, request->list, layout->map, err));
	size_t foreign = split_count_foreign(&split);
	if (foreign)
		return FAIL(err, OF_E_INPUT,
			    "%s: was made from other code, as %s lacks or has changed %zu of its "
			    "functions; generate the list from a recording of this build",
			    request->list->path, request->view->binary->path, foreign);
	return block_layout_split(layout, request->ordered, &request->order->functions,
				  &request->order->planned_parts, &split, err);
}

static bool runs_apply(const struct block_pages_request *request, const struct block_runs *runs)
{
	struct of_error cause;
	if (block_map_require(&runs->map, &cause) != OF_OK) {
		warnings_add(request->profile->warnings, "blocks are not counted in %s",
			     cause.message);
		return false;
	}
	if (runs->misfits)
		warnings_add(request->profile->warnings,
			     "%s: has other code than was recorded, as in %s; such functions count "
			     "whole",
			     request->view->binary->path, runs->first_misfit);
	return true;
}

enum of_status block_pages_count(const struct block_pages_request *request,
				 struct pages_result *linked, struct pages_result *predicted,
				 struct of_error *err)
{
	count_whole_functions(linked);
	count_whole_functions(predicted);
	if (!block_runs_exist(request->profile, request->view->module_is_chosen))
		return !request->list ? OF_OK
				      : FAIL(err, OF_E_INPUT,
					     "%s: has no basic blocks of %s, which --blocks needs; "
					     "record with --blocks",
					     request->profile->source, request->view->binary->path);
	SCOPED(block_runs) struct block_runs runs = {0};
	TRY(block_runs_init(&runs, request->profile, request->view, BLOCKS_MAY_BE_SPLIT, err));
	if (!runs_apply(request, &runs) && !request->list)
		return OF_OK;
	SCOPED(block_layout) struct block_layout as_linked = {0}, ordered = {0};
	TRY(block_layout_init(&as_linked, &runs.map, request->linked, err));
	TRY(count_runs(&runs, &as_linked, linked, err));
	if (!request->ordered)
		return OF_OK;
	TRY(block_layout_init(&ordered, &runs.map, request->ordered, err));
	if (request->list)
		TRY(apply_list(request, &ordered, err));
	return count_runs(&runs, &ordered, predicted, err);
}
