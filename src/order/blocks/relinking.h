/* Where a link would put the parts of the functions that a block list splits. */
#ifndef ORDER_BLOCKS_RELINKING_H
#define ORDER_BLOCKS_RELINKING_H

#include "order/blocks/layout.h"
#include "order/planned_parts.h"

/*
 * Makes @layout what a link would give with @split too. @functions is the prediction for @order,
 * and
 * @parts are those that the order places.
 */
enum of_status block_layout_split(struct block_layout *layout, const struct layout *functions,
				  const index_array *order, const planned_part_array *parts,
				  const struct split *split, struct of_error *err);

#endif
