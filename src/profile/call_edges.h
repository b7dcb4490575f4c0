/* Who called whom how often, from any run that has calls, stacks or edges. */
#ifndef PROFILE_CALL_EDGES_H
#define PROFILE_CALL_EDGES_H

#include "trace/call_stacks.h"

struct call_edge {
	uint32_t caller, callee; /* symbols of the catalog; the same one for direct recursion */
	uint64_t weight; /* calls, or the amount of the stacks with this pair; times the run's
			    weight */
};

struct call_edges {
	struct event_sink sink;	       /* send the events here */
	ARRAY(struct call_edge) edges; /* each pair once, in order of first sight */

	struct id_table ids;
	struct call_stacks stacks;
	unsigned source; /* the one kind of content that counts in the current run */
	uint64_t run_weight;
};

void call_edges_init(struct call_edges *edges);
void call_edges_deinit(struct call_edges *edges);

#endif
