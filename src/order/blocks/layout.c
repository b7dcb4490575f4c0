#include "order/blocks/layout.h"

#include <stdlib.h>

#include "order/blocks/parts.h"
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

struct relinking {
	struct block_layout *layout;
	const struct split *split;
	struct sections sections;
	struct part_sizes *parts; /* by function; zero unless it is being split */
	bool *is_ordered;	  /* by first namesake */
	uint64_t cursor;
	uint32_t next_cold; /* the functions before it have their cold parts placed */
};

static void relinking_deinit(struct relinking *relinking)
{
	sections_deinit(&relinking->sections);
	free(relinking->parts);
	free(relinking->is_ordered);
}

/* Moves the blocks of one part of @function. Their addresses wrap around, so @shift may too. */
static void shift_part(struct relinking *relinking, uint32_t function, bool is_cold, uint64_t shift)
{
	const struct block_map *map = relinking->layout->map;
	bool is_split = relinking->parts[function].hot;
	EACH_BLOCK (block, map, function) {
		uint32_t index = block_index(map, block);
		if (is_split ? relinking->split->leaves[index] == is_cold : block->part == function)
			relinking->layout->blocks[index].address += shift;
	}
}

/* No order names a cold part, so it stays where its function was among the unordered code. */
static void place_cold_parts(struct relinking *relinking, uint32_t end)
{
	for (; relinking->next_cold < end; relinking->next_cold++) {
		const struct part_sizes *parts = &relinking->parts[relinking->next_cold];
		if (!parts->cold)
			continue;
		relinking->cursor = align_up(relinking->cursor, parts->cold_alignment);
		shift_part(relinking, relinking->next_cold, true, relinking->cursor);
		relinking->cursor += parts->cold;
	}
}

/* @gap is the room that lay before it. */
static void place_function(struct relinking *relinking, uint32_t function, uint64_t gap)
{
	const struct input_section *section = section_of(&relinking->sections, function);
	if (section->first != function) {
		relinking->cursor += gap;
	} else {
		if (!relinking->is_ordered[relinking->sections.first_namesake[function]])
			place_cold_parts(relinking, function);
		relinking->cursor = align_up(relinking->cursor + gap - gap % section->alignment,
					     section->alignment);
	}
	struct extent *extent = &relinking->layout->functions[function];
	uint64_t hot = relinking->parts[function].hot;
	shift_part(relinking, function, false, relinking->cursor - (hot ? 0 : extent->address));
	*extent = (struct extent){relinking->cursor, hot ? hot : extent->size};
	relinking->cursor += extent->size;
}

enum of_status block_layout_split(struct block_layout *layout, const struct layout *functions,
				  const index_array *order, const struct split *split,
				  struct of_error *err)
{
	const struct binary *binary = layout->map->binary;
	SCOPED(relinking) struct relinking relinking = {.layout = layout, .split = split};
	TRY(sections_init(&relinking.sections, binary, NULL, err));
	TRY(ALLOCATE(relinking.parts, binary->functions.count, err));
	TRY(ALLOCATE(relinking.is_ordered, binary->functions.count, err));
	ARRAY_EACH (function, *order)
		relinking.is_ordered[relinking.sections.first_namesake[*function]] = true;
	ARRAY_EACH (each, split->functions)
		if (each->state == SPLIT_IGNORED)
			relinking.parts[each->function] =
				parts_lay_out(split, each->function, layout->blocks);
	uint64_t end = relinking.cursor = functions->addresses[functions->sequence[0]];
	for (size_t i = 0; i < binary->functions.count; i++) {
		uint32_t function = functions->sequence[i];
		uint64_t start = functions->addresses[function];
		place_function(&relinking, function, start > end ? start - end : 0);
		end = start + functions->sizes[function];
	}
	place_cold_parts(&relinking, binary->functions.count);
	return OF_OK;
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
