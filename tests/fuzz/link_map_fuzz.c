/* The link maps of every linker, and look-ups in them. */
#include "support.h"

#include <stdlib.h>

#include "linker/map.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(input) struct input *input = NULL;
	AUTO(link_map) struct link_map *map = NULL;
	if (input_from_memory("map", data, size, &input, NULL) != OF_OK ||
	    link_map_parse(input, &map, NULL) != OF_OK)
		return 0;
	ARRAY_EACH (section, map->code)
		if (!link_map_find(map, section->address) ||
		    !map->name_counts.items[section->name_id])
			abort();
	return 0;
}
