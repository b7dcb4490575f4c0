#include "order/blocks/layout.h"

#include <stdlib.h>

#include "order/page_model.h"

enum of_status block_layout_init(struct block_layout *layout, const struct block_map *map,
				 const struct layout *functions, struct of_error *err)
{
	const struct binary *binary = map->binary;
	layout->map = map;
	TRY(ALLOCATE(layout->blocks, map->blocks.count, err));
	TRY(ALLOCATE(layout->functions, binary->functions.count, err));
	for (size_t i = 0; i < binary->functions.count; i++)
		layout->functions[i] =
			(struct extent){functions->addresses[i], functions->sizes[i]};
	ARRAY_EACH (block, map->blocks)
		if (block->size)
			layout->blocks[block_index(map, block)] = (struct extent){
				functions->addresses[block->part] + block->address -
					binary->functions.items[block->part].address,
				block->size};
	return OF_OK;
}

void block_layout_deinit(struct block_layout *layout)
{
	free(layout->blocks);
	free(layout->functions);
}

typedef ARRAY(struct extent) extent_array;

static int by_address(const void *a, const void *b)
{
	return COMPARE(((const struct extent *)a)->address, ((const struct extent *)b)->address);
}

static uint64_t count_pages(const extent_array *sorted, uint64_t page_size)
{
	uint64_t pages = 0, next = 0; /* the first page that has not been counted */
	ARRAY_EACH (extent, *sorted) {
		uint64_t first = extent->address / page_size;
		uint64_t end = page_floor(extent->address + extent->size, page_size);
		if (!extent->size || end <= next)
			continue;
		pages += end - (first > next ? first : next);
		next = end;
	}
	return pages;
}

enum of_status block_layout_count(const struct block_layout *layout, const struct block_run *run,
				  const uint64_t *page_sizes, size_t count,
				  struct block_usage *usages, struct of_error *err)
{
	AUTO_FREE extent_array extents = {0};
	ARRAY_EACH (block, run->blocks)
		TRY(ARRAY_PUSH(extents, layout->blocks[*block], err));
	ARRAY_EACH (function, run->whole)
		for (uint32_t i = *function; i != NO_INDEX;
		     i = binary_next_block(layout->map->binary, i))
			TRY(ARRAY_PUSH(extents, layout->functions[i], err));
	ARRAY_SORT(extents, by_address);
	uint64_t bytes = 0;
	ARRAY_EACH (extent, extents)
		bytes += extent->size;
	for (size_t i = 0; i < count; i++)
		usages[i] = (struct block_usage){run->blocks.count, bytes,
						 count_pages(&extents, page_sizes[i]),
						 page_floor(bytes, page_sizes[i])};
	return OF_OK;
}
