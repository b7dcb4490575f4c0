#include "order/blocks/holdout.h"

#include "order/blocks/parts.h"
#include "order/blocks/relinking.h"
#include "order/page_model.h"

static void add_to_mean(double *mean, size_t count, uint64_t value)
{
	*mean += (value - *mean) / count;
}

static enum of_status score_run(const struct block_layout *unsplit,
				const struct block_layout *parted, const struct split *split,
				const struct block_run *run, struct split_score *score,
				struct of_error *err)
{
	static const uint64_t page_size = DEFAULT_PAGE_SIZE;
	struct block_usage before, after;
	TRY(block_layout_count(unsplit, run, &page_size, 1, &before, err));
	TRY(block_layout_count(parted, run, &page_size, 1, &after, err));
	uint64_t cold = 0;
	ARRAY_EACH (block, run->blocks)
		cold += split->clusters[*block] == COLD_CLUSTER;
	size_t runs = ++score->runs;
	add_to_mean(&score->pages, runs, after.pages);
	add_to_mean(&score->unsplit_pages, runs, before.pages);
	add_to_mean(&score->limit, runs, after.limit);
	add_to_mean(&score->blocks, runs, after.blocks);
	add_to_mean(&score->cold_blocks, runs, cold);
	add_to_mean(&score->seams, runs, parts_count_seams(split, run));
	score->worse_runs += after.pages > before.pages;
	return OF_OK;
}

enum of_status split_score(const struct block_plan_request *request,
			   const planned_part_array *parts, const struct split *split,
			   struct split_score *trained, struct split_score *held_out,
			   struct of_error *err)
{
	SCOPED(sections) struct sections sections = {0};
	TRY(sections_init(&sections, split->map->binary, NULL, err));
	SCOPED(layout) struct layout ordered = {0};
	TRY(layout_predict(&ordered, &sections, request->functions, err));
	SCOPED(block_layout) struct block_layout unsplit = {0}, parted = {0};
	TRY(block_layout_init(&unsplit, split->map, &ordered, err));
	TRY(block_layout_init(&parted, split->map, &ordered, err));
	TRY(block_layout_split(&parted, &ordered, request->functions, parts, split, err));
	for (size_t i = 0; i < request->runs->runs.count; i++) {
		const struct block_run *run = &request->runs->runs.items[i];
		if (run->blocks.count)
			TRY(score_run(&unsplit, &parted, split, run,
				      request->is_held_out[i] ? held_out : trained, err));
	}
	return OF_OK;
}
