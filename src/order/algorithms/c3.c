/*
 * Call-chain clustering (Ottoni and Maher, "Optimizing Function Placement for Large-Scale
 * Data-Center Applications"): a function's cluster goes behind that of its most frequent caller,
 * and the clusters with the most calls for their size go first.
 */
#include <stdlib.h>

#include "order/algorithms/algorithm.h"

enum {
	LARGEST_CLUSTER = 1 << 20,
	LARGEST_FALL_IN_DENSITY = 8,
	LEAST_CALLER_SHARE = 10, /* one in this many calls */
};

/* An item, and the cluster that it leads until that is put behind another. */
struct node {
	double calls;
	uint64_t size;
	uint32_t leader;
	uint32_t next, last; /* of the cluster's items */
	uint32_t caller;     /* its most frequent, or NO_INDEX */
	uint64_t calls_from_caller;
};

struct ranked {
	double density;
	uint32_t item;
};

static double density(const struct node *cluster)
{
	return cluster->calls / cluster->size;
}

static int by_falling_density(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;
	return a->density != b->density ? COMPARE(b->density, a->density)
					: COMPARE(a->item, b->item);
}

static size_t rank_clusters(const struct node *nodes, size_t count, struct ranked *ranking)
{
	size_t ranked = 0;
	for (uint32_t i = 0; i < count; i++)
		if (nodes[i].leader == i)
			ranking[ranked++] = (struct ranked){density(&nodes[i]), i};
	array_sort(ranking, ranked, sizeof *ranking, by_falling_density);
	return ranked;
}

static void count_calls(struct node *nodes, const item_edge_array *edges)
{
	ARRAY_EACH (edge, *edges) {
		struct node *callee = &nodes[edge->callee];
		callee->calls += edge->count;
		if (edge->caller != edge->callee && edge->count > callee->calls_from_caller) {
			callee->caller = edge->caller;
			callee->calls_from_caller = edge->count;
		}
	}
}

static uint32_t find_leader(struct node *nodes, uint32_t item)
{
	while (nodes[item].leader != item)
		item = nodes[item].leader = nodes[nodes[item].leader].leader;
	return item;
}

/* @item still leads its cluster, since only this call can end that. */
static void follow_caller(struct node *nodes, uint32_t item, double own_calls)
{
	struct node *back = &nodes[item];
	if (back->caller == NO_INDEX ||
	    (double)back->calls_from_caller * LEAST_CALLER_SHARE <= own_calls)
		return;
	uint32_t leader = find_leader(nodes, back->caller);
	struct node *front = &nodes[leader];
	struct node joined = {.calls = front->calls + back->calls,
			      .size = front->size + back->size};
	if (front == back || joined.size > LARGEST_CLUSTER ||
	    density(&joined) < density(front) / LARGEST_FALL_IN_DENSITY)
		return;
	nodes[front->last].next = item;
	front->last = back->last;
	front->calls = joined.calls;
	front->size = joined.size;
	back->leader = leader;
}

static enum of_status arrange(const struct algorithm_input *input, uint32_t *sequence,
			      struct of_error *err)
{
	const struct item *items = input->training->items.items;
	size_t count = input->training->items.count;
	AUTO_FREE struct node *nodes = NULL;
	AUTO_FREE struct ranked *ranking = NULL;
	AUTO_FREE double *own_calls = NULL;
	TRY(ALLOCATE(nodes, count, err));
	TRY(ALLOCATE(ranking, count, err));
	TRY(ALLOCATE(own_calls, count, err));
	for (uint32_t i = 0; i < count; i++)
		nodes[i] = (struct node){.size = items[i].size,
					 .leader = i,
					 .next = NO_INDEX,
					 .last = i,
					 .caller = NO_INDEX};
	count_calls(nodes, input->edges);
	for (size_t i = 0; i < count; i++)
		own_calls[i] = nodes[i].calls;

	rank_clusters(nodes, count, ranking);
	for (size_t i = 0; i < count; i++)
		follow_caller(nodes, ranking[i].item, own_calls[ranking[i].item]);
	size_t cluster_count = rank_clusters(nodes, count, ranking);
	for (size_t i = 0; i < cluster_count; i++)
		for (uint32_t item = ranking[i].item; item != NO_INDEX; item = nodes[item].next)
			*sequence++ = item;
	return OF_OK;
}

const struct algorithm c3_algorithm = {.needs_edges = true, .is_ranking = true, .arrange = arrange};
