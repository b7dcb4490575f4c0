/* Which data an order should list, by the pages that runs touched. */
#ifndef ORDER_DATA_CHOICE_H
#define ORDER_DATA_CHOICE_H

#include "order/data.h"
#include "profile/touched_data.h"

/*
 * Fills in a zeroed @data with the objects of @binary that lie on a touched page. Those that most
 * runs touched come first, and among them the small ones, as a large table is seldom read whole.
 */
enum of_status data_choose(const struct touched_data *touched, const struct binary *binary,
			   struct resolved_data *data, struct of_error *err);

#endif
