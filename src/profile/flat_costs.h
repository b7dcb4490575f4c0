/* Each function's own time, cycles or samples, and its calls, summed over all runs. */
#ifndef PROFILE_FLAT_COSTS_H
#define PROFILE_FLAT_COSTS_H

#include "profile/run_tally.h"
#include "trace/call_stacks.h"

struct flat_cost {
	uint64_t self, calls;
};

struct flat_costs {
	struct event_sink sink;		   /* send the events here; it takes any run */
	ARRAY(struct flat_cost) by_symbol; /* it may be shorter than the catalog */
	struct run_tally runs;

	unsigned source; /* the one kind of content that counts in the current run */
	struct call_stacks stacks;
};

void flat_costs_init(struct flat_costs *costs);
void flat_costs_deinit(struct flat_costs *costs);

#endif
