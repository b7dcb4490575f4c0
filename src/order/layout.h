/* Where a binary's functions lie: as it was linked, or as a link with some order would put them. */
#ifndef ORDER_LAYOUT_H
#define ORDER_LAYOUT_H

#include "sections/sections.h"

struct layout {
	const struct binary *binary;
	uint64_t *addresses; /* by function */
	uint32_t *sizes;     /* by function: layout_size(), packed for speed */
	uint32_t *sequence;  /* every function, by rising address */
};

/* Each fills in a zeroed @layout, which borrows from @binary. */
enum of_status layout_as_linked(struct layout *layout, const struct binary *binary,
				struct of_error *err);
/* @order holds indexes of the binary's functions, as order_resolve() gives them. */
enum of_status layout_predict(struct layout *layout, const struct sections *sections,
			      const index_array *order, struct of_error *err);
void layout_deinit(struct layout *layout);

#endif
