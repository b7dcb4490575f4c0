/* The distinct symbol names that an order file's entries stand for. */
#ifndef ORDER_LISTED_NAMES_H
#define ORDER_LISTED_NAMES_H

#include "base/key_sort.h"
#include "order/order.h"

struct entry_rules {
	struct known_names known;
	bool skips_initialisers; /* `.text.startup` alone, in a linker's own file, is no name */
	bool allows_demangled;	 /* the file is not for a linker */
};

struct listed_name {
	const char *name;
	const struct order_entry *entry, *last_entry; /* the first and the last that have it */
	uint32_t occurrences;
};

struct listed_names {
	ARRAY(struct listed_name) list; /* in the order of the file */
	/* Indexes into the list, by a digest of the name. A hash table took four times as long. */
	ARRAY(struct keyed_index) sorted;
	struct arena arena;
};

/* Fills in a zeroed @names, which borrows from @order. */
enum of_status listed_names_init(struct listed_names *names, const struct order *order,
				 const struct entry_rules *rules, struct of_error *err);
void listed_names_deinit(struct listed_names *names);

/* The index of @name in the list, or NO_INDEX. */
uint32_t listed_names_find(const struct listed_names *names, const char *name);

/* Sets @positions, by name of @others, to its index in @names or to NO_INDEX. */
void listed_names_find_all(const struct listed_names *names, const struct listed_names *others,
			   uint32_t *positions);

#endif
