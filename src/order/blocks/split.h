/*
 * A block list as it applies to one binary, which may be from before or after the split. This is
 * the one place that says whether the list is of the binary's code, and whether it was obeyed.
 */
#ifndef ORDER_BLOCKS_SPLIT_H
#define ORDER_BLOCKS_SPLIT_H

#include "binary/block_map.h"
#include "order/blocks/list.h"

/* Stands for the cold part among the numbers of clusters. */
#define COLD_CLUSTER NO_INDEX

enum split_state {
	SPLIT_GONE,	/* the binary has no such function */
	SPLIT_CHANGED,	/* it has other code under that name */
	SPLIT_UNMAPPED, /* the block map does not describe it */
	SPLIT_IGNORED,	/* its blocks are not where the list says */
	/* Only a check tells these two from the last. */
	SPLIT_UNSOUND,	 /* it was split by a compiler that breaks its unwind tables */
	SPLIT_NOT_APART, /* its cold part lies among the ordered code */
	SPLIT_DONE,
	SPLIT_STATE_COUNT,
};

struct split_function {
	const struct block_entry *entry;
	uint32_t function; /* NO_INDEX for the states before SPLIT_IGNORED */
	enum split_state state;
};

struct split {
	const struct block_map *map;
	ARRAY(struct split_function) functions; /* each that the list was made for */
	size_t state_counts[SPLIT_STATE_COUNT];
	uint32_t *clusters; /* by block: where the list sends it; 0 is the function itself */
};

/* Fills in a zeroed @split, which borrows from @list and @map. */
enum of_status split_init(struct split *split, const struct block_list *list,
			  const struct block_map *map, struct of_error *err);
void split_deinit(struct split *split);

static inline bool split_is_cold(const struct split *split, const struct basic_block *block)
{
	return split->clusters[block_index(split->map, block)] == COLD_CLUSTER;
}

/* How many of the functions are gone or changed. */
static inline size_t split_count_foreign(const struct split *split)
{
	return split->state_counts[SPLIT_GONE] + split->state_counts[SPLIT_CHANGED];
}

#endif
