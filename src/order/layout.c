#include "order/layout.h"

#include <stdlib.h>

#include "base/text.h"

static enum of_status allocate(struct layout *layout, const struct binary *binary,
			       struct of_error *err)
{
	layout->binary = binary;
	TRY(ALLOCATE(layout->addresses, binary->functions.count, err));
	TRY(ALLOCATE(layout->sizes, binary->functions.count, err));
	return ALLOCATE(layout->sequence, binary->functions.count, err);
}

enum of_status layout_as_linked(struct layout *layout, const struct binary *binary,
				struct of_error *err)
{
	TRY(allocate(layout, binary, err));
	for (uint32_t i = 0; i < binary->functions.count; i++) {
		layout->addresses[i] = binary->functions.items[i].address;
		layout->sizes[i] = layout_size(&binary->functions.items[i]);
		layout->sequence[i] = i;
	}
	return OF_OK;
}

/* The blocks of one output section. Linkers order within such a section, never across two. */
struct region {
	uint32_t first, end; /* blocks */
	uint64_t address;
	bool takes_order;
	uint32_t listed; /* how many of its blocks the order names */
};

typedef ARRAY(struct region) region_array;

static uint64_t address_of(const struct blocks *blocks, uint32_t block)
{
	return blocks->binary->functions.items[blocks->list.items[block].first].address;
}

static uint32_t first_block_from(const struct blocks *blocks, uint64_t address)
{
	return FIRST_WHERE(i, blocks->list.count, address_of(blocks, i) >= address);
}

static int by_section_address(const void *left, const void *right)
{
	const struct section *a = left, *b = right;
	return COMPARE(a->address, b->address);
}

static enum of_status find_regions(const struct blocks *blocks, region_array *regions,
				   struct of_error *err)
{
	AUTO_FREE ARRAY(struct section) code = {0};
	ARRAY_EACH (section, blocks->binary->sections)
		if (section->executable && section->size)
			TRY(ARRAY_PUSH(code, *section, err));
	ARRAY_SORT(code, by_section_address);
	size_t next = 0;
	for (uint32_t block = 0; block < blocks->list.count;) {
		uint64_t address = address_of(blocks, block);
		while (next < code.count && code.items[next].address <= address)
			next++;
		const struct section *section = next ? &code.items[next - 1] : NULL;
		struct region region = {
			.first = block,
			.end = next < code.count
				       ? first_block_from(blocks, code.items[next].address)
				       : blocks->list.count,
			.address = section ? section->address : address,
			.takes_order = !section || text_after(section->name, ".text")};
		TRY(ARRAY_PUSH(*regions, region, err));
		block = region.end;
	}
	return OF_OK;
}

static struct region *region_of(const region_array *regions, uint32_t block)
{
	return &regions->items[FIRST_WHERE(i, regions->count - 1, regions->items[i].end > block)];
}

struct placement {
	const struct blocks *blocks;
	struct layout *layout;
	region_array regions;
	uint32_t *listed_blocks; /* each region's, in order, from the index of its first block */
	bool *is_listed;	 /* by block */
	uint64_t cursor;
	size_t placed; /* functions */
};

static void placement_deinit(struct placement *placement)
{
	free(placement->regions.items);
	free(placement->listed_blocks);
	free(placement->is_listed);
}

static void list_block(struct placement *placement, uint32_t block)
{
	struct region *region = region_of(&placement->regions, block);
	if (placement->is_listed[block] || placement->blocks->list.items[block].is_fixed ||
	    !region->takes_order)
		return;
	placement->is_listed[block] = true;
	placement->listed_blocks[region->first + region->listed++] = block;
}

static enum of_status list_blocks(struct placement *placement, const index_array *order,
				  struct of_error *err)
{
	const struct blocks *blocks = placement->blocks;
	AUTO_FREE bool *seen = NULL;
	TRY(ALLOCATE(seen, blocks->binary->functions.count, err));
	ARRAY_EACH (function, *order) {
		for (uint32_t i = blocks->namesake[*function]; i != NO_INDEX && !seen[i];
		     i = blocks->next_namesake[i]) {
			seen[i] = true;
			list_block(placement, blocks->block_of[i]);
		}
	}
	return OF_OK;
}

/* Puts a block at the cursor. */
static void put_block(struct placement *placement, uint32_t index)
{
	const struct block *block = &placement->blocks->list.items[index];
	const struct function *functions = placement->blocks->binary->functions.items;
	uint64_t shift = placement->cursor - functions[block->first].address;
	for (uint32_t i = block->first; i < block->first + block->count; i++) {
		placement->layout->addresses[i] = functions[i].address + shift;
		placement->layout->sizes[i] = layout_size(&functions[i]);
		placement->layout->sequence[placement->placed++] = i;
	}
	placement->cursor += block->size;
}

static void keep_region(struct placement *placement, const struct region *region)
{
	uint64_t shift = placement->cursor - region->address;
	for (uint32_t block = region->first; block < region->end; block++) {
		placement->cursor = address_of(placement->blocks, block) + shift;
		put_block(placement, block);
	}
}

static void order_region(struct placement *placement, const struct region *region)
{
	const struct block *blocks = placement->blocks->list.items;
	for (uint32_t i = 0; i < region->listed; i++) {
		uint32_t block = placement->listed_blocks[region->first + i];
		placement->cursor = align_up(placement->cursor, blocks[block].alignment);
		put_block(placement, block);
	}
	placement->cursor += address_of(placement->blocks, region->first) - region->address;
	for (uint32_t block = region->first; block < region->end; block++) {
		if (block != region->first)
			placement->cursor += blocks[block].lead;
		if (placement->is_listed[block])
			continue;
		placement->cursor = align_up(placement->cursor, blocks[block].alignment);
		put_block(placement, block);
	}
}

enum of_status layout_of_blocks(struct layout *layout, const struct blocks *blocks,
				const index_array *order, struct of_error *err)
{
	TRY(allocate(layout, blocks->binary, err));
	SCOPED(placement) struct placement placement = {.blocks = blocks, .layout = layout};
	TRY(find_regions(blocks, &placement.regions, err));
	if (placement.regions.count == 0)
		return OF_OK;
	TRY(ALLOCATE(placement.listed_blocks, blocks->list.count, err));
	TRY(ALLOCATE(placement.is_listed, blocks->list.count, err));
	TRY(list_blocks(&placement, order, err));
	ARRAY_EACH (region, placement.regions) {
		if (placement.cursor < region->address)
			placement.cursor = region->address;
		if (region->listed)
			order_region(&placement, region);
		else
			keep_region(&placement, region);
	}
	return OF_OK;
}

enum of_status layout_predict(struct layout *layout, const struct binary *binary,
			      const index_array *order, struct of_error *err)
{
	SCOPED(blocks) struct blocks blocks = {0};
	TRY(blocks_init(&blocks, binary, NULL, err));
	return layout_of_blocks(layout, &blocks, order, err);
}

void layout_deinit(struct layout *layout)
{
	free(layout->addresses);
	free(layout->sizes);
	free(layout->sequence);
}
