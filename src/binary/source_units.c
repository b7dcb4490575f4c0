#include "binary/source_units.h"

#include "binary/dwarf/debug_info.h"

static enum of_status read_unit(const struct binary *binary, struct debug_info *info,
				Dwarf_Die unit, struct arena *arena, const char **paths,
				struct of_error *err)
{
	const char *path;
	TRY(arena_string(arena, entry_text(info, unit, DW_AT_name), &path, err));
	AUTO_FREE address_range_array ranges = {0};
	TRY(entry_ranges(info, unit, unit, &ranges, err));
	const struct function *functions = binary->functions.items;
	size_t count = binary->functions.count;
	ARRAY_EACH (range, ranges)
		for (size_t i = FIRST_WHERE(k, count, functions[k].address >= range->start);
		     range->start && i < count && functions[i].address < range->end; i++)
			paths[i] = paths[i] ? paths[i] : path;
	return OF_OK;
}

enum of_status source_units_read(const struct binary *binary, struct arena *arena,
				 const struct warnings *warnings, const char ***out,
				 struct of_error *err)
{
	TRY(ARENA_ALLOCATE(arena, *out, binary->functions.count, err));
	if (!debug_info_path(binary))
		return OF_OK;
	SCOPED(debug_info) struct debug_info info = {0};
	TRY(debug_info_open(&info, binary, err));
	for (;;) {
		AUTO(entry) Dwarf_Die unit = debug_info_next_unit(&info);
		if (!unit)
			return debug_info_conclude(&info, "source files", warnings, err);
		TRY(read_unit(binary, &info, unit, arena, *out, err));
	}
}
