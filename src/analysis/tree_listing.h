/* A call tree as rows: depth first, with totals, and without the paths that cost too little. */
#ifndef ANALYSIS_TREE_LISTING_H
#define ANALYSIS_TREE_LISTING_H

#include "analysis/shown_names.h"
#include "profile/call_tree.h"

struct tree_row {
	const struct function *function; /* NULL in the first row, which is the root */
	const struct module *module;
	const char *shown_name;
	uint32_t depth;	 /* the root's is 0 */
	uint32_t parent; /* a row */
	uint32_t end;	 /* the row after its last descendant */
	uint64_t self, total, calls;
	uint64_t left_out; /* the total of the children that are below the threshold */
};

struct tree_options {
	double threshold;      /* the least percentage of the whole that a path is listed with */
	bool sorts_by_address; /* siblings; otherwise the highest total comes first */
	bool demangles;
};

struct tree_listing {
	ARRAY(struct tree_row) rows;
	size_t paths_left_out;
	enum unit unit;
	bool has_calls;
	struct shown_names names;
};

/* Fills in a zeroed @listing, which borrows from the tree's catalog. */
enum of_status tree_listing_init(struct tree_listing *listing, const struct call_tree *tree,
				 const struct tree_options *options, struct of_error *err);
void tree_listing_deinit(struct tree_listing *listing);

#endif
