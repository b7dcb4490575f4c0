/* An order file carried to one binary: which of its functions each entry means. */
#ifndef ORDER_RESOLVE_H
#define ORDER_RESOLVE_H

#include "binary/match.h"
#include "order/order.h"

/* One distinct name. Repeats, and the same name under other section prefixes, are left out. */
struct resolved_entry {
	const char *name; /* without its section prefix */
	uint64_t line;
	enum match_outcome outcome;
	/* What it adds to `functions`: nothing if it is gone, or an alias of an earlier entry. */
	uint32_t first, count;
};

struct resolved_order {
	const struct order *order;
	const struct binary *binary;
	index_array functions; /* in the order asked for, each once */
	ARRAY(struct resolved_entry) entries;
	size_t missing; /* entries that mean no function */
};

struct resolve_options {
	struct match_options matching;
};

/* Fills in a zeroed @resolved, which borrows from @order and @binary. */
enum of_status order_resolve(const struct order *order, const struct binary *binary,
			     const struct resolve_options *options, struct resolved_order *resolved,
			     struct of_error *err);
void resolved_order_deinit(struct resolved_order *resolved);

#endif
