#include "linker/prediction.h"

#include "base/text.h"
#include "linker/origin.h"

static bool can_move(const struct function *function, enum mobility mobility, enum linker linker)
{
	/* It shares the `.text` of crt1.o, which is listed, or in gold follows what is. */
	if (text_equals(function->name, "_start"))
		return true;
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

enum of_status prediction_init(struct prediction *prediction, const struct binary *binary,
			       const struct link_map *map, const index_array *order,
			       struct of_error *err)
{
	AUTO_FREE uint32_t *sections = NULL;
	AUTO_FREE bool *movable = NULL;
	if (map) {
		TRY(ALLOCATE(sections, binary->functions.count, err));
		TRY(ALLOCATE(movable, binary->functions.count, err));
		read_map(binary, map, sections, movable);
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
