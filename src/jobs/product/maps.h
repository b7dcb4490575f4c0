/* The link maps of a product. OUTPUT.map is taken for that of OUTPUT, as GNU ld names them. */
#ifndef JOBS_PRODUCT_MAPS_H
#define JOBS_PRODUCT_MAPS_H

#include "base/arena.h"
#include "base/array.h"

struct product_map {
	const char *path;
	const char *order; /* that of its output */
};

struct product_maps {
	ARRAY(struct product_map) list;
};

/* Fills a zeroed @maps with those under @directory whose outputs have an order. None is a failure.
 */
enum of_status product_maps_find(struct product_maps *maps, const char *directory,
				 const char *order_dir, struct arena *arena, struct of_error *err);
void product_maps_deinit(struct product_maps *maps);

#endif
