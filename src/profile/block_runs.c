#include "profile/block_runs.h"

#include <stdlib.h>

/* Two conditional jumps that grow, and a plain one that is added. */
#define JUMP_SLACK 13

typedef ARRAY(struct run_detail) detail_array;

struct matching {
	struct block_runs *runs;
	const struct profile *profile;
	const struct module_profile *view;
	enum block_fit fit;
	uint32_t *latest_run; /* by function: the last with its blocks, counted from 1 */
};

static bool is_block_of(const bool *chosen, const struct run_detail *detail)
{
	return detail->kind == EVENT_BLOCK && (!chosen || chosen[detail->module]);
}

bool block_runs_exist(const struct profile *profile, const bool *chosen)
{
	ARRAY_EACH (run, profile->runs)
		ARRAY_EACH (detail, run->details)
			if (is_block_of(chosen, detail))
				return true;
	return false;
}

static int by_symbol_and_id(const void *a, const void *b)
{
	const struct run_detail *one = a, *other = b;
	return COMPARE(one->symbol, other->symbol) ?: COMPARE(one->block_id, other->block_id);
}

/* Adds the blocks of @function that the @count @details name, if it has them all. */
static enum of_status try_function(const struct matching *matching, uint32_t function,
				   const struct run_detail *details, size_t count,
				   index_array *blocks, bool *fits, struct of_error *err)
{
	const struct block_map *map = &matching->runs->map;
	uint64_t slack = matching->fit == BLOCKS_SAME ? 0 : JUMP_SLACK;
	size_t before = blocks->count, found = 0;
	EACH_BLOCK (block, map, function) {
		size_t at = FIRST_WHERE(i, count, details[i].block_id >= block->id);
		for (; at < count && details[at].block_id == block->id; at++) {
			found += details[at].size <= block->size + slack &&
				 block->size <= details[at].size + slack;
			if (block->size)
				TRY(ARRAY_PUSH(*blocks, block_index(map, block), err));
		}
	}
	const struct symbol *symbol = &matching->profile->catalog.symbols.items[details->symbol];
	*fits = found == count &&
		(slack || symbol->function.size == map->binary->functions.items[function].size);
	blocks->count = *fits ? blocks->count : before;
	return OF_OK;
}

static enum of_status match_symbol(struct matching *matching, uint32_t run,
				   const struct run_detail *details, size_t count,
				   struct of_error *err)
{
	struct block_runs *runs = matching->runs;
	size_t candidates;
	const uint32_t *functions =
		module_profile_functions(matching->view, details->symbol, &candidates);
	bool any_fits = false;
	for (size_t i = 0; i < candidates; i++) {
		bool fits;
		TRY(try_function(matching, functions[i], details, count,
				 &runs->runs.items[run].blocks, &fits, err));
		if (fits)
			matching->latest_run[functions[i]] = run + 1;
		any_fits |= fits;
	}
	if (!any_fits && !runs->misfits++)
		runs->first_misfit =
			matching->profile->catalog.symbols.items[details->symbol].function.name;
	return OF_OK;
}

static enum of_status match_run(struct matching *matching, uint32_t index, struct of_error *err)
{
	AUTO_FREE detail_array details = {0};
	ARRAY_EACH (detail, matching->profile->runs.items[index].details)
		if (is_block_of(matching->view->module_is_chosen, detail))
			TRY(ARRAY_PUSH(details, *detail, err));
	ARRAY_SORT(details, by_symbol_and_id);
	for (size_t first = 0, end = 0; first < details.count; first = end) {
		while (end < details.count &&
		       details.items[end].symbol == details.items[first].symbol)
			end++;
		TRY(match_symbol(matching, index, details.items + first, end - first, err));
	}
	struct block_run *run = &matching->runs->runs.items[index];
	indexes_sort_distinct(&run->blocks);
	ARRAY_EACH (call, matching->view->runs.items[index].calls)
		if (matching->latest_run[call->id] != index + 1)
			TRY(ARRAY_PUSH(run->whole, call->id, err));
	return OF_OK;
}

enum of_status block_runs_init(struct block_runs *runs, const struct profile *profile,
			       const struct module_profile *view, enum block_fit fit,
			       struct of_error *err)
{
	TRY(block_map_read(&runs->map, view->binary, err));
	TRY(ARRAY_EXTEND(runs->runs, view->runs.count, err));
	AUTO_FREE uint32_t *latest_run = NULL;
	TRY(ALLOCATE(latest_run, view->binary->functions.count, err));
	struct matching matching = {runs, profile, view, fit, latest_run};
	for (uint32_t i = 0; i < view->runs.count; i++)
		TRY(match_run(&matching, i, err));
	return OF_OK;
}

void block_runs_deinit(struct block_runs *runs)
{
	ARRAY_EACH (run, runs->runs) {
		free(run->blocks.items);
		free(run->whole.items);
	}
	free(runs->runs.items);
	block_map_deinit(&runs->map);
}
