/* Divides the blocks that stay into clusters, by the runs that use them. */
#ifndef ORDER_BLOCKS_CLUSTERS_H
#define ORDER_BLOCKS_CLUSTERS_H

#include "order/blocks/plan.h"
#include "order/planned_parts.h"

/*
 * Changes @list, which block_plan_make() made from @request, and fills in a zeroed @uses with the
 * parts that it then asks for. The functions in @first are not divided.
 */
enum of_status clusters_make(const struct block_plan_request *request, const index_array *first,
			     struct block_list *list, struct part_uses *uses, struct of_error *err);
void part_uses_deinit(struct part_uses *uses);

#endif
