/* What the compiler will make of one function that it splits: it writes the jumps anew. */
#ifndef ORDER_BLOCKS_PARTS_H
#define ORDER_BLOCKS_PARTS_H

#include "order/blocks/layout.h"

struct part_sizes {
	uint32_t hot, cold;
	uint32_t cold_alignment;
};

/*
 * Gives each block of @function, in @extents, its size and its offset in its part. If the function
 * is split already, it changes nothing and gives zeros.
 */
struct part_sizes parts_lay_out(const struct split *split, uint32_t function,
				struct extent *extents);

/* How many pairs of blocks, of which one runs into the other, both ran and would be parted. */
uint64_t parts_count_seams(const struct split *split, const struct block_run *run);

#endif
