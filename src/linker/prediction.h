/* Predicts a link more exactly than layout_predict(), from what its map tells. */
#ifndef LINKER_PREDICTION_H
#define LINKER_PREDICTION_H

#include "linker/map.h"
#include "order/layout.h"

struct prediction {
	struct layout layout;
	size_t unmoved; /* listed functions that the linker cannot move */
};

/* Fills in a zeroed @prediction. @map, which may be NULL, is that of @binary. */
enum of_status prediction_init(struct prediction *prediction, const struct binary *binary,
			       const struct link_map *map, const index_array *order,
			       struct of_error *err);
void prediction_deinit(struct prediction *prediction);

#endif
