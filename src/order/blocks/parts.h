/* What the compiler will make of one function that it splits: it writes the jumps anew. */
#ifndef ORDER_BLOCKS_PARTS_H
#define ORDER_BLOCKS_PARTS_H

#include "order/blocks/layout.h"

struct part_size {
	uint32_t bytes, alignment;
};

/*
 * Gives each block of @function, which is in one piece so far, its size and its offset in its part,
 * in @extents. @sizes gets one for each of its @clusters, and then one for the cold part.
 */
void parts_lay_out(const struct split *split, uint32_t function, struct extent *extents,
		   struct part_size *sizes, uint32_t clusters);

/* How many pairs of blocks, of which one runs into the other, both ran and would be parted. */
uint64_t parts_count_seams(const struct split *split, const struct block_run *run);

#endif
