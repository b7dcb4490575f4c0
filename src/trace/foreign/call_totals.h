/* Adds up a profile whose lines come in no order and split a function into blocks. */
#ifndef TRACE_FOREIGN_CALL_TOTALS_H
#define TRACE_FOREIGN_CALL_TOTALS_H

#include "trace/event.h"

/* A zeroed one is empty. */
struct call_totals {
	struct id_table function_ids, edge_ids;
	ARRAY(struct function_total) functions;
	ARRAY(struct edge_total) edges;
};

void call_totals_deinit(struct call_totals *totals);

/* A symbol is noted before anything is added to it. Its lowest @rank gives its place. */
enum of_status call_totals_note(struct call_totals *totals, uint32_t symbol, uint64_t rank,
				struct of_error *err);
void call_totals_add_cost(struct call_totals *totals, uint32_t symbol, uint64_t cost);
enum of_status call_totals_add_calls(struct call_totals *totals, uint32_t caller, uint32_t callee,
				     uint64_t calls, struct of_error *err);

/* Sends the costs by rank, and then the edges. Nothing can be added afterwards. */
enum of_status call_totals_send(struct call_totals *totals, struct event_sink *sink,
				struct of_error *err);

#endif
