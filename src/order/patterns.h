/* The functions that a wildcard entry, such as `.text.f.*`, stands for. */
#ifndef ORDER_PATTERNS_H
#define ORDER_PATTERNS_H

#include "binary/binary.h"

/* A pattern is tried on the names that start as it does. This limits the sum of those tries. */
#define PATTERN_TRY_LIMIT 20000000

struct sorted_name {
	const char *name;
	uint32_t function;
};

struct pattern_search {
	const struct binary *binary; /* the only member to set */
	ARRAY(struct sorted_name) names;
	uint64_t tries;
	index_array found;
};

/* Fills in search->found, by rising address. @order_path is for the message. */
enum of_status pattern_search_find(struct pattern_search *search, const char *pattern,
				   const char *order_path, struct of_error *err);
void pattern_search_deinit(struct pattern_search *search);

#endif
