#include "profile/call_edges.h"

#include <stdlib.h>

#include "profile/counts.h"

static enum of_status add_edge(struct call_edges *edges, uint32_t caller, uint32_t callee,
			       uint64_t amount, struct of_error *err)
{
	uint32_t key[] = {caller, callee}, id;
	TRY(id_table_add(&edges->ids, key, sizeof key, &id, err));
	if (id == edges->edges.count)
		TRY(ARRAY_PUSH(edges->edges, ((struct call_edge){caller, callee, 0}), err));
	count_add(&edges->edges.items[id].weight, count_times(amount, edges->run_weight));
	return OF_OK;
}

static enum of_status replay(struct call_edges *edges, const struct event *event,
			     struct of_error *err)
{
	TRY(call_stacks_select(&edges->stacks, event, err));
	if (event->kind == EVENT_EXIT)
		return call_stacks_leave(&edges->stacks, event->symbol, err);
	const struct call_frame *caller = call_stack_top(edges->stacks.current);
	if (caller)
		TRY(add_edge(edges, caller->symbol, event->symbol, 1, err));
	return call_stacks_push(&edges->stacks, event, 0, err);
}

/* A run that tells its calls in several ways must not count them twice. */
static unsigned best_source(unsigned content)
{
	if (content & RUN_HAS_EDGES)
		return RUN_HAS_EDGES;
	return content & RUN_HAS_CALLS ? RUN_HAS_CALLS : RUN_HAS_STACKS;
}

static enum of_status accept(struct event_sink *sink, const struct event *event,
			     struct of_error *err)
{
	struct call_edges *edges = CONTAINER_OF(sink, struct call_edges, sink);
	switch (event->kind) {
	case EVENT_RUN:
		call_stacks_deinit(&edges->stacks);
		edges->source = best_source(event->run->content);
		edges->run_weight = event->run->weight;
		return OF_OK;
	case EVENT_ENTER:
	case EVENT_EXIT:
		return edges->source == RUN_HAS_CALLS ? replay(edges, event, err) : OF_OK;
	case EVENT_STACK:
		for (size_t i = 1; edges->source == RUN_HAS_STACKS && i < event->depth; i++)
			TRY(add_edge(edges, event->frames[i - 1], event->frames[i], event->amount,
				     err));
		return OF_OK;
	case EVENT_EDGE:
		return add_edge(edges, event->caller, event->symbol, event->calls, err);
	default:
		return OF_OK;
	}
}

void call_edges_init(struct call_edges *edges)
{
	*edges = (struct call_edges){.sink.accept = accept};
}

void call_edges_deinit(struct call_edges *edges)
{
	free(edges->edges.items);
	id_table_deinit(&edges->ids);
	call_stacks_deinit(&edges->stacks);
}
