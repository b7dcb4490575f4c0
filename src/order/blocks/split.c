#include "order/blocks/split.h"

#include <stdlib.h>

#include "order/blocks/code.h"

struct candidate {
	uint64_t shape;
	bool has_shape, is_taken;
};

struct search {
	struct split *split;
	struct candidate *candidates; /* by function */
	index_array ids;	      /* of the entry in hand, rising */
};

static void search_deinit(struct search *search)
{
	free(search->candidates);
	free(search->ids.items);
}

static bool is_listed(const struct search *search, const struct basic_block *block)
{
	const index_array *ids = &search->ids;
	size_t at = FIRST_WHERE(i, ids->count, ids->items[i] >= block->id);
	return at < ids->count && ids->items[at] == block->id;
}

/* clang adds blocks of its own to reach far ones, but those have no body. */
static bool was_obeyed(const struct search *search, uint32_t function)
{
	const struct block_map *map = search->split->map;
	EACH_BLOCK (block, map, function)
		if (is_listed(search, block) != (block->part == function) &&
		    block_code_read(map, block).has_body)
			return false;
	return true;
}

static enum split_state state_of(struct search *search, uint32_t function, uint64_t shape)
{
	const struct block_map *map = search->split->map;
	struct candidate *candidate = &search->candidates[function];
	if (candidate->is_taken)
		return SPLIT_GONE;
	if (!map->spans[function].count)
		return SPLIT_UNMAPPED;
	if (!candidate->has_shape)
		*candidate = (struct candidate){block_code_shape(map, function), .has_shape = true};
	if (candidate->shape != shape)
		return SPLIT_CHANGED;
	return was_obeyed(search, function) ? SPLIT_DONE : SPLIT_IGNORED;
}

/* Of the functions with one of the entry's names, the one that comes nearest to being done. */
static struct split_function find_best(struct search *search, const struct block_entry *entry,
				       uint64_t shape)
{
	const struct binary *binary = search->split->map->binary;
	struct split_function best = {entry, NO_INDEX, SPLIT_GONE};
	ARRAY_EACH (name, entry->names)
		for (const struct name_use *use = binary_find_name(binary, *name);
		     use && best.state != SPLIT_DONE; use = binary_next_use(binary, use)) {
			enum split_state state = state_of(search, use->function, shape);
			if (state > best.state)
				best = (struct split_function){
					entry, state >= SPLIT_IGNORED ? use->function : NO_INDEX,
					state};
		}
	return best;
}

static enum of_status add_entry(struct search *search, const struct block_entry *entry,
				struct of_error *err)
{
	struct split *split = search->split;
	search->ids.count = 0;
	ARRAY_EACH (id, entry->ids)
		TRY(ARRAY_PUSH(search->ids, *id, err));
	indexes_sort_distinct(&search->ids);
	ARRAY_EACH (shape, entry->shapes) {
		struct split_function found = find_best(search, entry, *shape);
		TRY(ARRAY_PUSH(split->functions, found, err));
		split->state_counts[found.state]++;
		if (found.function == NO_INDEX)
			continue;
		search->candidates[found.function].is_taken = true;
		EACH_BLOCK (block, split->map, found.function)
			split->leaves[block_index(split->map, block)] = !is_listed(search, block);
	}
	return OF_OK;
}

enum of_status split_init(struct split *split, const struct block_list *list,
			  const struct block_map *map, struct of_error *err)
{
	split->map = map;
	TRY(ALLOCATE(split->leaves, map->blocks.count, err));
	SCOPED(search) struct search search = {.split = split};
	TRY(ALLOCATE(search.candidates, map->binary->functions.count, err));
	ARRAY_EACH (entry, list->entries)
		TRY(add_entry(&search, entry, err));
	return OF_OK;
}

void split_deinit(struct split *split)
{
	free(split->functions.items);
	free(split->leaves);
}
