/*
 * Blocks of a function that the same runs use form a cluster. The first cluster has those that
 * every call needs, and keeps the function's name. Each other one becomes a part that an order can
 * put beside other code of the same runs. Within a cluster, blocks keep the compiler's order.
 */
#include "order/blocks/clusters.h"

#include <stdlib.h>

#include "base/key_sort.h"
#include "order/blocks/code.h"
#include "order/blocks/split.h"
#include "sections/sections.h"

/* Less than this does not pay for the longer jumps, the symbol and the unwind entry of a part. */
#define SMALLEST_CLUSTER 64

/* A bit for each run. Past 64, runs share bits, which can only join clusters. */
typedef uint64_t run_set;

/* The blocks of one function that have the same runs. */
struct group {
	run_set runs;
	uint64_t bytes;
	uint32_t cluster;
};

struct clustering {
	const struct block_plan_request *request;
	const struct block_map *map;
	struct part_uses *uses;
	struct split split;
	struct sections sections;
	run_set *runs;		    /* by block */
	uint32_t *part_of;	    /* by block: its index in `uses`, counted from 1 */
	ARRAY(struct group) groups; /* of the function in hand */
};

static void clustering_deinit(struct clustering *clustering)
{
	split_deinit(&clustering->split);
	sections_deinit(&clustering->sections);
	free(clustering->runs);
	free(clustering->part_of);
	free(clustering->groups.items);
}

/* Every block that a run is known or assumed to use. A held-out run has none. */
static enum of_status list_blocks(const struct clustering *clustering, size_t index,
				  index_array *blocks, struct of_error *err)
{
	const struct block_plan_request *request = clustering->request;
	const struct block_run *run = &request->runs->runs.items[index];
	if (request->is_held_out && request->is_held_out[index])
		return OF_OK;
	ARRAY_EACH (block, run->blocks)
		TRY(ARRAY_PUSH(*blocks, *block, err));
	ARRAY_EACH (function, run->whole)
		EACH_BLOCK (block, clustering->map, *function)
			TRY(ARRAY_PUSH(*blocks, block_index(clustering->map, block), err));
	return OF_OK;
}

static enum of_status find_run_sets(struct clustering *clustering, struct of_error *err)
{
	unsigned bit = 0;
	for (size_t i = 0; i < clustering->request->runs->runs.count; i++) {
		AUTO_FREE index_array blocks = {0};
		TRY(list_blocks(clustering, i, &blocks, err));
		ARRAY_EACH (block, blocks)
			clustering->runs[*block] |= (run_set)1 << bit % 64;
		bit += blocks.count > 0;
	}
	return OF_OK;
}

/* The parts of namesakes would share their names, and so their places. */
static bool can_divide(const struct clustering *clustering, uint32_t function)
{
	const struct sections *sections = &clustering->sections;
	return sections->first_namesake[function] == function &&
	       sections->next_namesake[function] == NO_INDEX &&
	       section_of(sections, function)->kind == SECTION_OWN &&
	       block_code_can_split(clustering->map, function);
}

static struct group *find_group(const struct clustering *clustering, run_set runs)
{
	ARRAY_EACH (group, clustering->groups)
		if (group->runs == runs)
			return group;
	return NULL;
}

/* The first group is that of all the function's runs. */
static enum of_status find_groups(struct clustering *clustering, uint32_t function,
				  struct of_error *err)
{
	const struct block_map *map = clustering->map;
	run_set all = 0;
	EACH_BLOCK (block, map, function)
		all |= clustering->runs[block_index(map, block)];
	clustering->groups.count = 0;
	TRY(ARRAY_PUSH(clustering->groups, ((struct group){.runs = all}), err));
	EACH_BLOCK (block, map, function) {
		run_set *runs = &clustering->runs[block_index(map, block)];
		/* The entry must start the first cluster, and landing pads must share one. */
		if (block == block_map_first(map, function) || block->flags & BLOCK_IS_LANDING_PAD)
			*runs = all;
		if (!*runs)
			continue;
		if (!find_group(clustering, *runs))
			TRY(ARRAY_PUSH(clustering->groups, ((struct group){.runs = *runs}), err));
		find_group(clustering, *runs)->bytes += block->size;
	}
	return OF_OK;
}

/* A small group joins the cluster that has all of its runs and the fewest others. */
static uint32_t choose_cluster(const struct clustering *clustering, const struct group *small)
{
	const struct group *best = clustering->groups.items;
	ARRAY_EACH (group, clustering->groups)
		if (group->bytes >= SMALLEST_CLUSTER && !(small->runs & ~group->runs) &&
		    __builtin_popcountll(group->runs) < __builtin_popcountll(best->runs))
			best = group;
	return best->cluster;
}

/* Returns how many clusters there are. */
static uint32_t number_clusters(struct clustering *clustering)
{
	struct group *groups = clustering->groups.items;
	uint32_t count = 1;
	for (size_t i = 1; i < clustering->groups.count; i++)
		if (groups[i].bytes >= SMALLEST_CLUSTER)
			groups[i].cluster = count++;
	for (size_t i = 1; i < clustering->groups.count; i++)
		if (groups[i].bytes < SMALLEST_CLUSTER)
			groups[i].cluster = choose_cluster(clustering, &groups[i]);
	return count;
}

/* @sorted has the blocks that stay, with their clusters as keys. */
static enum of_status rewrite_entry(const struct block_map *map, const struct keyed_index *sorted,
				    size_t count, struct block_entry *entry, struct of_error *err)
{
	entry->ids.count = 0;
	for (size_t i = 0; i < count; i++) {
		if (i && sorted[i].key != sorted[i - 1].key)
			TRY(ARRAY_PUSH(entry->cluster_starts, i, err));
		TRY(ARRAY_PUSH(entry->ids, map->blocks.items[sorted[i].index].id, err));
	}
	return OF_OK;
}

static enum of_status divide(struct clustering *clustering, uint32_t function,
			     struct block_entry *entry, struct of_error *err)
{
	const struct block_map *map = clustering->map;
	planned_part_array *parts = &clustering->uses->parts;
	TRY(find_groups(clustering, function, err));
	uint32_t clusters = number_clusters(clustering);
	if (clusters == 1)
		return OF_OK;
	AUTO_FREE ARRAY(struct keyed_index) staying = {0};
	EACH_BLOCK (block, map, function) {
		uint32_t index = block_index(map, block);
		if (clustering->split.clusters[index] == COLD_CLUSTER)
			continue;
		const struct group *group = find_group(clustering, clustering->runs[index]);
		uint32_t cluster = group ? group->cluster : NO_INDEX;
		TRY(ARRAY_PUSH(staying, ((struct keyed_index){cluster, index}), err));
	}
	/* An empty block is not seen to run, and goes with the one that it runs into. */
	uint64_t next = 0;
	for (size_t i = staying.count; i-- > 0;) {
		struct keyed_index *block = &staying.items[i];
		next = block->key = block->key == NO_INDEX ? next : block->key;
		clustering->part_of[block->index] = next ? parts->count + next : 0;
	}
	for (uint32_t number = 1; number < clusters; number++)
		TRY(ARRAY_PUSH(*parts, ((struct planned_part){function, number, 0}), err));
	TRY(key_sort(staying.items, staying.count, err));
	return rewrite_entry(map, staying.items, staying.count, entry, err);
}

static enum of_status divide_all(struct clustering *clustering, const index_array *first,
				 struct block_list *list, struct of_error *err)
{
	size_t count = clustering->map->binary->functions.count;
	AUTO_FREE uint32_t *entry_of = NULL; /* by function, counted from 1 */
	TRY(ALLOCATE(entry_of, count, err));
	ARRAY_EACH (each, clustering->split.functions)
		if (each->function != NO_INDEX && each->entry->shapes.count == 1)
			entry_of[each->function] = each->entry - list->entries.items + 1;
	ARRAY_EACH (function, *first)
		entry_of[*function] = 0;
	for (uint32_t i = 0; i < count; i++)
		if (entry_of[i] && can_divide(clustering, i))
			TRY(divide(clustering, i, &list->entries.items[entry_of[i] - 1], err));
	return OF_OK;
}

static enum of_status find_uses(const struct clustering *clustering, struct of_error *err)
{
	size_t count = clustering->request->runs->runs.count;
	TRY(ARRAY_EXTEND(clustering->uses->by_run, count, err));
	for (size_t i = 0; i < count; i++) {
		index_array *used = &clustering->uses->by_run.items[i];
		AUTO_FREE index_array blocks = {0};
		TRY(list_blocks(clustering, i, &blocks, err));
		ARRAY_EACH (block, blocks)
			if (clustering->part_of[*block])
				TRY(ARRAY_PUSH(*used, clustering->part_of[*block] - 1, err));
		indexes_sort_distinct(used);
	}
	return OF_OK;
}

enum of_status clusters_make(const struct block_plan_request *request, const index_array *first,
			     struct block_list *list, struct part_uses *uses, struct of_error *err)
{
	const struct block_map *map = &request->runs->map;
	if (request->runs->runs.count < 2)
		return OF_OK;
	SCOPED(clustering) struct clustering clustering = {request, map, .uses = uses};
	TRY(split_init(&clustering.split, list, map, err));
	TRY(sections_init(&clustering.sections, map->binary, NULL, err));
	TRY(ALLOCATE(clustering.runs, map->blocks.count, err));
	TRY(ALLOCATE(clustering.part_of, map->blocks.count, err));
	TRY(find_run_sets(&clustering, err));
	TRY(divide_all(&clustering, first, list, err));
	return find_uses(&clustering, err);
}

void part_uses_deinit(struct part_uses *uses)
{
	ARRAY_EACH (used, uses->by_run)
		free(used->items);
	free(uses->by_run.items);
	free(uses->parts.items);
}
