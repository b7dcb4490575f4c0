/* An order file carried to one binary: which of its functions each entry means. */
#ifndef ORDER_RESOLVE_H
#define ORDER_RESOLVE_H

#include "names/lookup/match.h"
#include "order/data.h"
#include "order/planned_parts.h"

/*
 * One distinct name. Repeats, and the same name under other section prefixes, are left out. So is
 * what a linker takes but is no function: a marker, a shared section such as `.text.startup`.
 */
struct resolved_entry {
	const char *name;	  /* without its section prefix */
	uint64_t line, last_line; /* of its first and its last mention */
	enum match_outcome outcome;
	enum match_rule rule;
	/* What it adds to `functions`: nothing if it is gone, or an alias of an earlier entry. */
	uint32_t first, count;
	/* The first function that it means, added by it or not; NO_INDEX if it is missing. */
	uint32_t function;
	uint32_t matches;  /* how many it means */
	uint32_t mentions; /* how often the file has it */
};

struct resolved_order {
	const struct order *order;
	const struct binary *binary;
	index_array functions; /* in the order asked for, each once */
	ARRAY(struct resolved_entry) entries;
	size_t missing;		    /* entries that mean no function */
	text_array shared_sections; /* listed, but only a link map says what is in them */
	/* The listed parts of its functions that the binary lacks, in the order asked for. */
	planned_part_array planned_parts;
	struct resolved_data data;
	struct arena arena;
};

/* Which members of its family a name brings along. */
enum clones {
	CLONES_LISTED, /* none, unless the name itself is gone */
	CLONES_ALL,
	CLONES_NEW, /* those that the old binary did not have */
};

struct resolve_options {
	struct match_options matching;
	enum clones clones;
	/*
	 * The aliases of each function found count as listed too, as they will once it is written
	 * out. Resolving that output then changes nothing.
	 */
	bool follows_aliases;
};

/* Fills in a zeroed @resolved, which borrows from @order and @binary. */
enum of_status order_resolve(const struct order *order, const struct binary *binary,
			     const struct resolve_options *options, struct resolved_order *resolved,
			     struct of_error *err);
void resolved_order_deinit(struct resolved_order *resolved);

#endif
