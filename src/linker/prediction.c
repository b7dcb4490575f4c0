#include "linker/prediction.h"

#include "base/text.h"
#include "linker/origin.h"

static bool can_move(const struct function *function, enum mobility mobility, enum linker linker)
{
	/* It shares the `.text` of crt1.o, for which gold's file has no name. */
	if (text_equals(function->name, "_start"))
		return linker != LINKER_GOLD || mobility == MOBILITY_FREE;
	if (mobility == MOBILITY_UNKNOWN)
		return function_has_own_section(function);
	if (mobility == MOBILITY_BY_SYMBOL)
		return linker == LINKER_LLD;
	return mobility == MOBILITY_FREE || mobility == MOBILITY_INITIALISER;
}

static void read_map(const struct binary *binary, const struct link_map *map, uint32_t *sections,
		     bool *movable)
{
	for (size_t i = 0; i < binary->functions.count; i++) {
		const struct function *function = &binary->functions.items[i];
		struct origin origin = origin_of(map, binary, function);
		sections[i] = origin.section ? origin.section - map->sections.items : NO_INDEX;
		movable[i] = can_move(function, origin.mobility, map->linker);
	}
}

static void guess(const struct binary *binary, bool *movable)
{
	for (size_t i = 0; i < binary->functions.count; i++)
		movable[i] = function_has_own_section(&binary->functions.items[i]);
	const struct name_use *start = binary_find_name(binary, "_start");
	if (start)
		movable[start->function] = can_move(&binary->functions.items[start->function],
						    MOBILITY_UNKNOWN, linker_of_binary(binary));
}

enum of_status prediction_init(struct prediction *prediction, const struct binary *binary,
			       const struct link_map *map, const index_array *order,
			       struct of_error *err)
{
	AUTO_FREE uint32_t *sections = NULL;
	AUTO_FREE bool *movable = NULL;
	TRY(ALLOCATE(movable, binary->functions.count, err));
	if (map) {
		TRY(ALLOCATE(sections, binary->functions.count, err));
		read_map(binary, map, sections, movable);
	} else {
		guess(binary, movable);
	}
	SCOPED(blocks) struct blocks blocks = {0};
	TRY(blocks_init(&blocks, binary, &(struct link_facts){sections, movable}, err));
	ARRAY_EACH (function, *order)
		prediction->unmoved += blocks.list.items[blocks.block_of[*function]].is_fixed;
	return layout_of_blocks(&prediction->layout, &blocks, order, err);
}

void prediction_deinit(struct prediction *prediction)
{
	layout_deinit(&prediction->layout);
}
