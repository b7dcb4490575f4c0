/* The calling-context tree: a node for each distinct path of calls, over all threads and runs. */
#ifndef PROFILE_CALL_TREE_H
#define PROFILE_CALL_TREE_H

#include "profile/run_tally.h"
#include "trace/call_stacks.h"

#define ROOT_NODE 0

struct call_node {
	uint32_t symbol; /* NO_INDEX at the root, which stands for an empty stack */
	uint32_t parent; /* a lower index */
	uint64_t self, calls;

	uint32_t recent_child;
	uint32_t method; /* the nearest interpreted method on the path, or the root */
};

struct call_tree {
	struct event_sink sink;	 /* send the events here; it takes any run */
	struct event_sink *also; /* set it to have them passed on */
	ARRAY(struct call_node) nodes;
	struct run_tally runs;

	const struct catalog *catalog;
	struct id_table ids;
	unsigned source;	   /* the one kind of content that counts in the current run */
	struct call_stacks stacks; /* a frame's mark is its node */
};

enum of_status call_tree_init(struct call_tree *tree, const struct catalog *catalog,
			      struct of_error *err);
void call_tree_deinit(struct call_tree *tree);

#endif
