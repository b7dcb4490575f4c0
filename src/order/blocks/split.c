#include "order/blocks/split.h"

#include <stdlib.h>

#include "base/key_sort.h"
#include "names/symbol.h"
#include "order/blocks/code.h"

struct candidate {
	uint64_t shape;
	bool has_shape, is_taken;
};

struct search {
	struct split *split;
	struct candidate *candidates;  /* by function */
	ARRAY(struct keyed_index) ids; /* of the entry in hand, rising, each with its cluster */
};

static void search_deinit(struct search *search)
{
	free(search->candidates);
	free(search->ids.items);
}

static uint32_t cluster_of(const struct search *search, const struct basic_block *block)
{
	size_t at = key_search(search->ids.items, search->ids.count, block->id);
	return at < search->ids.count && search->ids.items[at].key == block->id
		       ? search->ids.items[at].index
		       : COLD_CLUSTER;
}

/* A part that a linker has folded has the names of other code too. */
static bool lies_in(const struct block_map *map, uint32_t function, const struct basic_block *block,
		    uint32_t cluster)
{
	if (cluster == 0 || block->part == function)
		return cluster == 0 && block->part == function;
	const struct function *part = &map->binary->functions.items[block->part];
	for (uint32_t i = 0; i < part->alias_count; i++)
		if (cluster == COLD_CLUSTER ? name_parse(part->aliases[i]).role == ROLE_COLD_PART
					    : name_part_number(part->aliases[i]) == cluster)
			return true;
	return false;
}

/* clang adds blocks of its own to reach far ones, but those have no body. */
static bool was_obeyed(const struct search *search, uint32_t function)
{
	const struct block_map *map = search->split->map;
	EACH_BLOCK (block, map, function)
		if (block->size && !lies_in(map, function, block, cluster_of(search, block)) &&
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
	const index_array *starts = &entry->cluster_starts;
	for (uint32_t i = 0, cluster = 0; i < entry->ids.count; i++) {
		cluster += cluster < starts->count && starts->items[cluster] == i;
		TRY(ARRAY_PUSH(search->ids, ((struct keyed_index){entry->ids.items[i], cluster}),
			       err));
	}
	TRY(key_sort(search->ids.items, search->ids.count, err));
	ARRAY_EACH (shape, entry->shapes) {
		struct split_function found = find_best(search, entry, *shape);
		TRY(ARRAY_PUSH(split->functions, found, err));
		split->state_counts[found.state]++;
		if (found.function == NO_INDEX)
			continue;
		search->candidates[found.function].is_taken = true;
		EACH_BLOCK (block, split->map, found.function)
			split->clusters[block_index(split->map, block)] = cluster_of(search, block);
	}
	return OF_OK;
}

enum of_status split_init(struct split *split, const struct block_list *list,
			  const struct block_map *map, struct of_error *err)
{
	split->map = map;
	TRY(ALLOCATE(split->clusters, map->blocks.count, err));
	SCOPED(search) struct search search = {.split = split};
	TRY(ALLOCATE(search.candidates, map->binary->functions.count, err));
	ARRAY_EACH (entry, list->entries)
		TRY(add_entry(&search, entry, err));
	return OF_OK;
}

void split_deinit(struct split *split)
{
	free(split->functions.items);
	free(split->clusters);
}
