#include "jobs/product/maps.h"

#include <stdlib.h>

#include "base/directory.h"
#include "base/path.h"
#include "base/text.h"
#include "order/order_dir.h"

#define MAP_SUFFIX ".map"

struct search {
	struct product_maps *maps;
	const char *order_dir;
	struct arena *arena;
};

static enum of_status add_if_map(void *context, const char *path, const struct stat *status,
				 struct of_error *err)
{
	(void)status;
	struct search *search = context;
	if (!text_ends_with(path, MAP_SUFFIX))
		return OF_OK;
	const char *output;
	struct product_map map;
	TRY(arena_copy(search->arena, path, strlen(path) - strlen(MAP_SUFFIX), &output, err));
	TRY(order_dir_find(search->order_dir, output, search->arena, &map.order, err));
	if (!map.order)
		return OF_OK;
	TRY(arena_string(search->arena, path, &map.path, err));
	return ARRAY_PUSH(search->maps->list, map, err);
}

enum of_status product_maps_find(struct product_maps *maps, const char *directory,
				 const char *order_dir, struct arena *arena, struct of_error *err)
{
	if (!path_is_directory(directory))
		return FAIL(err, OF_E_USAGE,
			    "%s: is no directory; with --order-dir, --map names one that holds the "
			    "link maps",
			    directory);
	TRY(directory_walk(directory, add_if_map, &(struct search){maps, order_dir, arena}, err));
	if (maps->list.count)
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: has no link map for any order in %s; link each OUTPUT with "
		    "-Wl,-Map,OUTPUT" MAP_SUFFIX,
		    directory, order_dir);
}

void product_maps_deinit(struct product_maps *maps)
{
	free(maps->list.items);
}
