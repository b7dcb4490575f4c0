#include "trace/foreign/call_totals.h"

#include <stdlib.h>

struct function_total {
	uint32_t symbol, code;
	uint64_t rank, cost, calls;
};

struct edge_total {
	uint32_t caller, callee;
	uint64_t calls;
};

void call_totals_deinit(struct call_totals *totals)
{
	id_table_deinit(&totals->function_ids);
	id_table_deinit(&totals->edge_ids);
	free(totals->functions.items);
	free(totals->edges.items);
}

enum of_status call_totals_note(struct call_totals *totals, uint32_t symbol, uint64_t rank,
				struct of_error *err)
{
	uint32_t id;
	TRY(id_table_add(&totals->function_ids, &symbol, sizeof symbol, &id, err));
	struct function_total added = {.symbol = symbol, .code = id, .rank = rank};
	if (id == totals->functions.count)
		return ARRAY_PUSH(totals->functions, added, err);
	if (rank < totals->functions.items[id].rank)
		totals->functions.items[id].rank = rank;
	return OF_OK;
}

static struct function_total *function_of(struct call_totals *totals, uint32_t symbol)
{
	return &totals->functions
			.items[id_table_find(&totals->function_ids, &symbol, sizeof symbol)];
}

void call_totals_add_cost(struct call_totals *totals, uint32_t symbol, uint64_t cost)
{
	function_of(totals, symbol)->cost += cost;
}

enum of_status call_totals_add_calls(struct call_totals *totals, uint32_t caller, uint32_t callee,
				     uint64_t calls, struct of_error *err)
{
	uint32_t key[] = {caller, callee}, id;
	TRY(id_table_add(&totals->edge_ids, key, sizeof key, &id, err));
	if (id == totals->edges.count)
		TRY(ARRAY_PUSH(totals->edges, ((struct edge_total){caller, callee, 0}), err));
	totals->edges.items[id].calls += calls;
	function_of(totals, callee)->calls += calls;
	return OF_OK;
}

static int by_rank(const void *left, const void *right)
{
	const struct function_total *a = left, *b = right;
	return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->code, b->code);
}

enum of_status call_totals_send(struct call_totals *totals, struct event_sink *sink,
				struct of_error *err)
{
	ARRAY_SORT(totals->functions, by_rank);
	ARRAY_EACH (function, totals->functions) {
		struct event event = {.kind = EVENT_COST,
				      .symbol = function->symbol,
				      .amount = function->cost,
				      .calls = function->calls};
		TRY(sink_accept(sink, &event, err));
	}
	ARRAY_EACH (edge, totals->edges) {
		struct event event = {.kind = EVENT_EDGE,
				      .caller = edge->caller,
				      .symbol = edge->callee,
				      .calls = edge->calls};
		TRY(sink_accept(sink, &event, err));
	}
	return OF_OK;
}
