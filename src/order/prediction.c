#include "order/prediction.h"

#include "base/text.h"

/* Every program has a few functions of the toolchain, which are not worth a warning. */
#define TOOLCHAIN_PERCENT 5

struct causes {
	size_t by_kind[SECTION_DATA];
	size_t toolchain, guessed_toolchain;
};

static void explain(const struct sections *sections, const struct causes *causes, size_t listed,
		    const struct warnings *warnings)
{
	const char *path = sections->binary->path;
	for (enum section_kind kind = 0; kind < SECTION_DATA; kind++) {
		const struct obstacle *obstacle = section_obstacle(kind);
		if (obstacle && causes->by_kind[kind])
			warnings_add(warnings,
				     "%s: no order moves %zu of the listed functions: %s; %s", path,
				     causes->by_kind[kind], obstacle->cause, obstacle->way_out);
	}
	if (!sections->map && 100 * causes->toolchain > TOOLCHAIN_PERCENT * listed)
		warnings_add(
			warnings,
			"%s: %zu of the listed functions %s with the compiler, as a static glibc "
			"does, and cannot move; for an exact prediction, link with "
			"-Wl,-Map,FILE and add --map FILE",
			path, causes->toolchain,
			causes->guessed_toolchain ? "seem to come" : "come");
}

enum of_status prediction_init(struct prediction *prediction, const struct binary *binary,
			       const struct link_map *map, const index_array *order,
			       const index_array *running, const struct warnings *warnings,
			       struct of_error *err)
{
	SCOPED(sections) struct sections sections = {0};
	TRY(sections_init(&sections, binary,
			  &(struct section_evidence){map, .reads_debug_information = true}, err));
	struct causes causes = {0};
	ARRAY_EACH (function, *order) {
		const struct input_section *section = section_of(&sections, *function);
		if (sections_can_move(&sections, *function, sections.linker->moves_by_symbol)) {
			prediction->assumes_function_sections |= !map && !section->is_known;
			continue;
		}
		prediction->unmoved++;
		causes.by_kind[section->kind] += !section->is_toolchain;
		causes.toolchain += section->is_toolchain;
		causes.guessed_toolchain += section->is_toolchain && !section->is_known;
	}
	explain(&sections, &causes, order->count, warnings);
	TRY(earlier_order_flatters(&sections, running, order, &prediction->flattery, err));
	return layout_predict(&prediction->layout, &sections, order, err);
}

void prediction_deinit(struct prediction *prediction)
{
	layout_deinit(&prediction->layout);
}
