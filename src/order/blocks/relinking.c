#include "order/blocks/relinking.h"

#include <stdlib.h>
#include <sys/param.h>

#include "order/blocks/parts.h"

/* What becomes of one function. */
struct outcome {
	uint32_t clusters; /* 0 unless it is being split */
	uint32_t
		first_part; /* in `sizes` and `is_spoken_for`; its cold part follows its clusters */
	uint32_t rank;	    /* its place in the order, counted from 1; 0 if it does not move */
	bool is_ordered;    /* only for a first namesake */
};

struct relinking {
	struct block_layout *layout;
	const struct split *split;
	const planned_part_array *planned;
	struct sections sections;
	struct outcome *outcomes; /* by function */
	ARRAY(struct part_size) sizes;
	bool *is_spoken_for; /* by part: the order places it */
	uint32_t last_rank;
	uint64_t cursor;
	uint32_t next_cold; /* the functions before it have their cold parts placed */
	size_t next_planned;
};

static void relinking_deinit(struct relinking *relinking)
{
	sections_deinit(&relinking->sections);
	free(relinking->outcomes);
	free(relinking->sizes.items);
	free(relinking->is_spoken_for);
}

/* Puts a cluster of a function that is being split, or its cold part, at the cursor. */
static void place_part(struct relinking *relinking, uint32_t function, uint32_t cluster)
{
	const struct outcome *outcome = &relinking->outcomes[function];
	const struct block_map *map = relinking->layout->map;
	struct part_size *size =
		&relinking->sizes.items[outcome->first_part + MIN(cluster, outcome->clusters)];
	if (!size->bytes)
		return;
	relinking->cursor = align_up(relinking->cursor, size->alignment);
	EACH_BLOCK (block, map, function)
		if (relinking->split->clusters[block_index(map, block)] == cluster)
			relinking->layout->blocks[block_index(map, block)].address +=
				relinking->cursor;
	relinking->cursor += size->bytes;
	size->bytes = 0; /* an order may name it again, by another of the function's names */
}

/* No order names a cold part, so it stays where its function was among the unordered code. */
static void place_cold_parts(struct relinking *relinking, uint32_t end)
{
	for (; relinking->next_cold < end; relinking->next_cold++)
		if (relinking->outcomes[relinking->next_cold].clusters)
			place_part(relinking, relinking->next_cold, COLD_CLUSTER);
}

static bool will_exist(const struct relinking *relinking, const struct planned_part *part)
{
	return part->number < relinking->outcomes[part->function].clusters;
}

/* Places the parts that the order has ahead of its function of @rank. */
static void place_planned_parts(struct relinking *relinking, uint32_t rank)
{
	const planned_part_array *planned = relinking->planned;
	for (; relinking->next_planned < planned->count; relinking->next_planned++) {
		const struct planned_part *part = &planned->items[relinking->next_planned];
		if (part->position >= rank)
			return;
		if (will_exist(relinking, part))
			place_part(relinking, part->function, part->number);
	}
}

/* Addresses wrap around, so the distance may too. */
static void place_whole(struct relinking *relinking, uint32_t function)
{
	struct block_layout *layout = relinking->layout;
	struct extent *extent = &layout->functions[function];
	EACH_BLOCK (block, layout->map, function)
		if (block->part == function)
			layout->blocks[block_index(layout->map, block)].address +=
				relinking->cursor - extent->address;
	extent->address = relinking->cursor;
	relinking->cursor += extent->size;
}

/* The parts that the order does not name follow their function. */
static void place_split(struct relinking *relinking, uint32_t function)
{
	const struct outcome *outcome = &relinking->outcomes[function];
	uint64_t start = relinking->cursor;
	for (uint32_t cluster = 0; cluster < outcome->clusters; cluster++)
		if (!relinking->is_spoken_for[outcome->first_part + cluster])
			place_part(relinking, function, cluster);
	relinking->layout->functions[function] = (struct extent){start, relinking->cursor - start};
}

/* @gap is the room that lay before it. */
static void place_function(struct relinking *relinking, uint32_t function, uint64_t gap)
{
	const struct input_section *section = section_of(&relinking->sections, function);
	const struct outcome *outcome = &relinking->outcomes[function];
	if (section->first != function) {
		relinking->cursor += gap;
	} else {
		if (!relinking->outcomes[relinking->sections.first_namesake[function]].is_ordered)
			place_cold_parts(relinking, function);
		relinking->cursor += gap - gap % section->alignment;
		place_planned_parts(relinking, outcome->rank);
		relinking->cursor = align_up(relinking->cursor, section->alignment);
	}
	if (outcome->clusters)
		place_split(relinking, function);
	else
		place_whole(relinking, function);
	if (outcome->rank && outcome->rank == relinking->last_rank)
		place_planned_parts(relinking, NO_INDEX);
}

static void rank_functions(struct relinking *relinking, const index_array *order)
{
	const struct sections *sections = &relinking->sections;
	ARRAY_EACH (function, *order) {
		relinking->outcomes[sections->first_namesake[*function]].is_ordered = true;
		if (sections_can_move(sections, *function, sections->linker->moves_by_symbol))
			relinking->last_rank = relinking->outcomes[*function].rank =
				function - order->items + 1;
	}
}

static bool is_in_one_piece(const struct block_map *map, uint32_t function)
{
	EACH_BLOCK (block, map, function)
		if (block->part != function)
			return false;
	return true;
}

static enum of_status measure_parts(struct relinking *relinking, struct of_error *err)
{
	const struct split *split = relinking->split;
	ARRAY_EACH (each, split->functions) {
		if (each->state != SPLIT_IGNORED || !is_in_one_piece(split->map, each->function))
			continue;
		struct outcome *outcome = &relinking->outcomes[each->function];
		outcome->clusters = each->entry->cluster_starts.count + 1;
		outcome->first_part = relinking->sizes.count;
		TRY(ARRAY_EXTEND(relinking->sizes, outcome->first_part + outcome->clusters + 1,
				 err));
		parts_lay_out(split, each->function, relinking->layout->blocks,
			      relinking->sizes.items + outcome->first_part, outcome->clusters);
	}
	TRY(ALLOCATE(relinking->is_spoken_for, relinking->sizes.count, err));
	ARRAY_EACH (part, *relinking->planned)
		if (will_exist(relinking, part))
			relinking->is_spoken_for[relinking->outcomes[part->function].first_part +
						 part->number] = true;
	return OF_OK;
}

enum of_status block_layout_split(struct block_layout *layout, const struct layout *functions,
				  const index_array *order, const planned_part_array *parts,
				  const struct split *split, struct of_error *err)
{
	const struct binary *binary = layout->map->binary;
	SCOPED(relinking) struct relinking relinking = {layout, split, .planned = parts};
	TRY(sections_init(&relinking.sections, binary, NULL, err));
	TRY(ALLOCATE(relinking.outcomes, binary->functions.count, err));
	rank_functions(&relinking, order);
	TRY(measure_parts(&relinking, err));
	uint64_t end = relinking.cursor = functions->addresses[functions->sequence[0]];
	for (size_t i = 0; i < binary->functions.count; i++) {
		uint32_t function = functions->sequence[i];
		uint64_t start = functions->addresses[function];
		place_function(&relinking, function, start > end ? start - end : 0);
		end = start + functions->sizes[function];
	}
	place_planned_parts(&relinking, NO_INDEX);
	place_cold_parts(&relinking, binary->functions.count);
	return OF_OK;
}
