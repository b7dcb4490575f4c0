/* mold. It has no way to take an order, but its map gives section names for another linker. */
#include "base/text.h"
#include "linker/linker.h"

static bool wrote_map_line(const char *line)
{
	return strstr(line, " Size Align Out ") && !strstr(line, " LMA ");
}

const struct linker mold_linker = {
	.name = "mold",
	.flavor = "mold",
	.version = "mold *",
	.mark_section = ".comment",
	.mark_text = "mold ",
	.wrote_map_line = wrote_map_line,
	.map_columns = &(const struct map_columns){0},
};
