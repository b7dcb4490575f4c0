/* lld's --call-graph-ordering-file: a line `CALLER CALLEE COUNT` for each edge. */
#ifndef ORDER_CALL_GRAPH_H
#define ORDER_CALL_GRAPH_H

#include <stdio.h>

#include "order/function_edges.h"

struct call_graph_request {
	const struct binary *binary;
	const function_edge_array *edges;
	const index_array *excluded; /* functions whose edges are left out */
	const struct warnings *warnings;
};

enum of_status call_graph_write(const struct call_graph_request *request, FILE *file,
				struct of_error *err);

#endif
