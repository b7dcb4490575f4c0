#include "profile/flat_costs.h"

#include <stdlib.h>

#include "profile/counts.h"

static inline enum of_status charge(struct flat_costs *costs, uint32_t symbol, uint64_t amount,
				    uint64_t calls, struct of_error *err)
{
	TRY(ARRAY_EXTEND(costs->by_symbol, (size_t)symbol + 1, err));
	count_add(&costs->by_symbol.items[symbol].self, amount);
	count_add(&costs->by_symbol.items[symbol].calls, calls);
	return OF_OK;
}

static enum of_status charge_time(struct flat_costs *costs, const struct event *event,
				  struct of_error *err)
{
	TRY(call_stacks_select(&costs->stacks, event, err));
	uint32_t running;
	uint64_t elapsed = call_stack_advance(costs->stacks.current, event, &running);
	if (elapsed)
		TRY(charge(costs, running, elapsed, 0, err));
	if (event->kind == EVENT_EXIT)
		return call_stacks_leave(&costs->stacks, event->symbol, err);
	TRY(charge(costs, event->symbol, 0, 1, err));
	return call_stacks_push(&costs->stacks, event, 0, err);
}

static void begin_run(struct flat_costs *costs, const struct run_header *run)
{
	static const unsigned best_first[] = {RUN_HAS_COSTS, RUN_HAS_CALLS, RUN_HAS_STACKS,
					      RUN_HAS_EDGES};
	unsigned source = 0;
	for (size_t i = 0; i < COUNT_OF(best_first) && !source; i++)
		source = run->content & best_first[i];
	costs->source = run_tally_add(&costs->runs, run, source) ? source : 0;
	call_stacks_deinit(&costs->stacks);
}

static enum of_status accept(struct event_sink *sink, const struct event *event,
			     struct of_error *err)
{
	struct flat_costs *costs = CONTAINER_OF(sink, struct flat_costs, sink);
	enum event_kind kind = event->kind;
	if (kind == EVENT_COST && costs->source == RUN_HAS_COSTS)
		return charge(costs, event->symbol, event->amount, event->calls, err);
	if (costs->source == RUN_HAS_CALLS && (kind == EVENT_ENTER || kind == EVENT_EXIT))
		return charge_time(costs, event, err);
	if (costs->source == RUN_HAS_STACKS && kind == EVENT_STACK && event->depth)
		return charge(costs, event->frames[event->depth - 1], event->amount, 0, err);
	if (costs->source == RUN_HAS_EDGES && kind == EVENT_EDGE)
		return charge(costs, event->symbol, 0, event->calls, err);
	if (kind == EVENT_RUN)
		begin_run(costs, event->run);
	return OF_OK;
}

void flat_costs_init(struct flat_costs *costs)
{
	*costs = (struct flat_costs){.sink.accept = accept};
}

void flat_costs_deinit(struct flat_costs *costs)
{
	free(costs->by_symbol.items);
	call_stacks_deinit(&costs->stacks);
}
