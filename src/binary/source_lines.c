#include "binary/source_lines.h"

#include <stdlib.h>

#include "binary/dwarf/locator.h"

static void locator_deinit(struct locator *locator)
{
	file_names_deinit(&locator->files);
	debug_info_deinit(&locator->info);
	free(locator->evidence);
	free(locator->ranges.items);
}

static enum of_status read_units(struct locator *locator, struct of_error *err)
{
	for (;;) {
		AUTO(entry) Dwarf_Die unit = debug_info_next_unit(&locator->info);
		if (!unit)
			return OF_OK;
		TRY(locate_by_definitions(locator, unit, err));
		TRY(locate_by_line_rows(locator, unit, err));
	}
}

const char *source_lines_path(const struct binary *binary)
{
	return debug_info_path(binary);
}

enum of_status source_lines_read(const struct binary *binary, struct arena *arena,
				 const struct warnings *warnings,
				 const struct source_position **out, struct of_error *err)
{
	SCOPED(locator) struct locator locator = {.binary = binary};
	locator.files = (struct file_names){.arena = arena};
	TRY(ARENA_ALLOCATE(arena, locator.positions, binary->functions.count, err));
	if (debug_info_path(binary)) {
		TRY(ALLOCATE(locator.evidence, binary->functions.count, err));
		TRY(debug_info_open(&locator.info, binary, err));
		TRY(read_units(&locator, err));
		TRY(debug_info_conclude(&locator.info, "source lines", warnings, err));
	}
	*out = locator.positions;
	return OF_OK;
}
