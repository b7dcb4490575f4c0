/* The call edges within one binary. */
#ifndef ORDER_FUNCTION_EDGES_H
#define ORDER_FUNCTION_EDGES_H

#include "profile/call_edges.h"
#include "profile/module_profile.h"

/* Callers and callees are functions of a binary. A pair may repeat; no weight is 0. */
typedef ARRAY(struct call_edge) function_edge_array;

/* Fills in a zeroed @out with the edges that have both ends in the view's binary. */
enum of_status function_edges_find(const struct module_profile *view,
				   const struct call_edges *edges, function_edge_array *out,
				   struct of_error *err);

#endif
