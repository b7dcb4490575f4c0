/*
 * A prediction leaves the functions that its order does not list where they are. If an earlier
 * order has already gathered them, the prediction keeps that gain, which a real link would lose.
 *
 * Nothing in a binary says that it was ordered, so this goes by the signs. It only ever holds a
 * figure or a pass back.
 */
#ifndef ORDER_EARLIER_ORDER_H
#define ORDER_EARLIER_ORDER_H

#include "sections/sections.h"

/* How many functions that run, and that an order leaves out, lie where the binary seems ordered. */
enum flattery {
	FLATTERS_NONE,
	FLATTERS_A_FEW, /* as may also lie by chance beside the functions of that very order */
	FLATTERS_MANY,
};

/* @running is in order of first call, and may have repeats. */
enum of_status earlier_order_flatters(const struct sections *sections, const index_array *running,
				      const index_array *order, enum flattery *out,
				      struct of_error *err);

#endif
