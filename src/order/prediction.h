/* What a link with some order would give, and why it would not gain more. */
#ifndef ORDER_PREDICTION_H
#define ORDER_PREDICTION_H

#include "order/earlier_order.h"
#include "order/layout.h"

struct prediction {
	struct layout layout;
	size_t unmoved; /* listed functions that the linker cannot move */
	bool assumes_function_sections;
	enum flattery flattery; /* with any, it keeps the gain of an earlier order */
};

/* Fills in a zeroed @prediction. @map, which may be NULL, is that of @binary. @running
 * has the functions of the runs, in order of first call. */
enum of_status prediction_init(struct prediction *prediction, const struct binary *binary,
			       const struct link_map *map, const index_array *order,
			       const index_array *running, const struct warnings *warnings,
			       struct of_error *err);
void prediction_deinit(struct prediction *prediction);

#endif
