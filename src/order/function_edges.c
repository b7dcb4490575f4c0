#include "order/function_edges.h"

enum of_status function_edges_find(const struct module_profile *view,
				   const struct call_edges *edges, function_edge_array *out,
				   struct of_error *err)
{
	ARRAY_EACH (edge, edges->edges) {
		/* A symbol has several functions only if they share a name, and so a place. */
		size_t count;
		const uint32_t *caller = module_profile_functions(view, edge->caller, &count);
		const uint32_t *callee = module_profile_functions(view, edge->callee, &count);
		if (caller && callee && edge->weight)
			TRY(ARRAY_PUSH(*out, ((struct call_edge){*caller, *callee, edge->weight}),
				       err));
	}
	if (out->count == 0)
		return FAIL(
			err, OF_E_INPUT,
			"%s: shows no calls between functions of %s; a call graph needs a trace "
			"from callgrind or `perf record -g`, or one that logs every call",
			view->runs.items->header->source, view->binary->path);
	return OF_OK;
}
