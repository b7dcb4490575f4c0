/* Where a binary's basic blocks lie, or would lie after a split, and the pages that they touch. */
#ifndef ORDER_BLOCKS_LAYOUT_H
#define ORDER_BLOCKS_LAYOUT_H

#include "order/blocks/split.h"
#include "order/layout.h"
#include "profile/block_runs.h"

struct extent {
	uint64_t address, size;
};

struct block_layout {
	const struct block_map *map;
	struct extent *blocks;	  /* by block */
	struct extent *functions; /* by function */
};

/* Fills in a zeroed @layout, in which each block goes where @functions puts its function. */
enum of_status block_layout_init(struct block_layout *layout, const struct block_map *map,
				 const struct layout *functions, struct of_error *err);
void block_layout_deinit(struct block_layout *layout);

/* A function whose blocks were not recorded counts whole. */
struct block_usage {
	uint64_t blocks, bytes; /* that ran */
	uint64_t pages;
	uint64_t limit; /* the bytes divided by the page size, rounded up */
};

/* Gives a usage for each of the @count page sizes. */
enum of_status block_layout_count(const struct block_layout *layout, const struct block_run *run,
				  const uint64_t *page_sizes, size_t count,
				  struct block_usage *usages, struct of_error *err);

#endif
