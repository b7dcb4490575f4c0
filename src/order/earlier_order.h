/*
 * A prediction leaves the functions that its order does not list where they are. If an earlier
 * order has already gathered them, the prediction keeps that gain, which a real link would lose.
 *
 * Nothing in a binary says that it was ordered, so this goes by the signs. It only ever holds a
 * figure back.
 */
#ifndef ORDER_EARLIER_ORDER_H
#define ORDER_EARLIER_ORDER_H

#include "sections/sections.h"

/*
 * Whether the binary seems to be ordered, with a function that runs and that @order leaves out
 * among the ordered ones. @running is in order of first call, and may have repeats.
 */
enum of_status earlier_order_flatters(const struct sections *sections, const index_array *running,
				      const index_array *order, bool *out, struct of_error *err);

#endif
