/*
 * A run wastes part of a page wherever a cluster that it calls meets one that it does not. The row
 * with the fewest such seams is the shortest round trip through the clusters, from and to the code
 * that nothing calls. This improves a given trip by reversing stretches and moving single stops.
 */
#include "order/algorithms/chain.h"

#include <stdlib.h>
#include <string.h>

enum {
	LANE = 16,	 /* bytes that the compiler can compare at once */
	MOST_RUNS = 256, /* more are sampled */
	MOST_PASSES = 3,
	LEAST_REACH = 8,
	PAIRS_PER_PASS = 1 << 17,
};

struct chain {
	size_t width;	 /* of a point: the sampled runs, in whole lanes */
	uint8_t *points; /* by cluster: what each run has at stake in it. One more, all zero. */
	uint32_t *stops; /* clusters, between two visits to that last point */
	uint32_t *legs;	 /* the distance from each stop to the next */
	size_t count;	 /* of clusters */
	size_t reach;
};

static void chain_deinit(struct chain *chain)
{
	free(chain->points);
	free(chain->stops);
	free(chain->legs);
}

static uint32_t distance(const struct chain *chain, size_t from, size_t to)
{
	const uint8_t *a = chain->points + chain->stops[from] * chain->width;
	const uint8_t *b = chain->points + chain->stops[to] * chain->width;
	int sum = 0;
	for (const uint8_t *end = a + chain->width; a < end; a += LANE, b += LANE)
		for (int i = 0; i < LANE; i++)
			sum += abs(a[i] - b[i]);
	return sum;
}

static void plot_run(struct chain *chain, const struct training_run *run, size_t axis,
		     const uint32_t *cluster_of, double timing)
{
	/* Backwards, so that the earliest call into a cluster is the one that stays. */
	for (size_t step = run->items.count; step-- > 0;) {
		double value = run->stake * (1 - timing * step / run->items.count);
		chain->points[cluster_of[run->items.items[step]] * chain->width + axis] =
			1 + value * (UINT8_MAX - 1);
	}
}

static enum of_status plot(struct chain *chain, const struct training *training,
			   const struct index_span *clusters, const uint32_t *sequence,
			   double timing, struct of_error *err)
{
	AUTO_FREE uint32_t *cluster_of = NULL;
	TRY(ALLOCATE(cluster_of, training->items.count, err));
	for (uint32_t cluster = 0; cluster < chain->count; cluster++)
		for (uint32_t i = 0; i < clusters[cluster].count; i++)
			cluster_of[sequence[clusters[cluster].first + i]] = cluster;
	size_t runs = training->runs.count, axes = runs < MOST_RUNS ? runs : MOST_RUNS;
	chain->width = align_up(axes, LANE);
	TRY(ALLOCATE(chain->points, (chain->count + 1) * chain->width, err));
	for (size_t axis = 0; axis < axes; axis++)
		plot_run(chain, &training->runs.items[axis * runs / axes], axis, cluster_of,
			 timing);
	return OF_OK;
}

static void reverse_indexes(uint32_t *first, uint32_t *last)
{
	for (; first < last; first++, last--) {
		uint32_t kept = *first;
		*first = *last;
		*last = kept;
	}
}

static void reverse(struct chain *chain, size_t first, size_t last)
{
	reverse_indexes(chain->stops + first, chain->stops + last);
	reverse_indexes(chain->legs + first, chain->legs + last - 1);
	chain->legs[first - 1] = distance(chain, first - 1, first);
	chain->legs[last] = distance(chain, last, last + 1);
}

/* Reverses the stretch, or takes one end of it to the other, if that shortens the trip. */
static bool improve(struct chain *chain, size_t first, size_t last)
{
	const uint32_t *legs = chain->legs;
	uint32_t ends = legs[first - 1] + legs[last];
	uint32_t before = distance(chain, first - 1, last),
		 after = distance(chain, first, last + 1);
	if (before + after < ends) {
		reverse(chain, first, last);
		return true;
	}
	if (last == first + 1)
		return false;
	uint32_t across = distance(chain, first, last);
	if (across + after < ends + legs[first] &&
	    across + after + distance(chain, first - 1, first + 1) < ends + legs[first]) {
		reverse(chain, first, last);
		reverse(chain, first, last - 1);
		return true;
	}
	if (across + before < ends + legs[last - 1] &&
	    across + before + distance(chain, last - 1, last + 1) < ends + legs[last - 1]) {
		reverse(chain, first, last);
		reverse(chain, first + 1, last);
		return true;
	}
	return false;
}

static void shorten(struct chain *chain)
{
	bool improved = true;
	for (int pass = 0; improved && pass < MOST_PASSES; pass++) {
		improved = false;
		for (size_t first = 1; first < chain->count; first++)
			for (size_t last = first + 1;
			     last <= chain->count && last - first <= chain->reach; last++)
				improved |= improve(chain, first, last);
	}
}

/* Either direction touches as many pages. Read-ahead goes forward, so early calls go in front. */
static void orient(struct chain *chain, const struct training *training,
		   const struct index_span *clusters, const uint32_t *sequence)
{
	double lean = 0, place = 0, middle = (training->items.count - 1) / 2.0;
	for (size_t stop = 1; stop <= chain->count; stop++) {
		struct index_span cluster = clusters[chain->stops[stop]];
		double pull = 0;
		for (uint32_t i = 0; i < cluster.count; i++) {
			const struct item *item =
				&training->items.items[sequence[cluster.first + i]];
			pull += item->demand * (1 - item->lateness);
		}
		lean += pull * (place + (cluster.count - 1) / 2.0 - middle);
		place += cluster.count;
	}
	if (lean > 0)
		reverse(chain, 1, chain->count);
}

enum of_status chain_clusters(const struct training *training, const struct index_span *clusters,
			      size_t cluster_count, double timing, uint32_t *sequence,
			      struct of_error *err)
{
	SCOPED(chain) struct chain chain = {.count = cluster_count};
	chain.reach = LEAST_REACH + PAIRS_PER_PASS / cluster_count;
	TRY(plot(&chain, training, clusters, sequence, timing, err));
	TRY(ALLOCATE(chain.stops, cluster_count + 2, err));
	TRY(ALLOCATE(chain.legs, cluster_count + 1, err));
	for (size_t stop = 0; stop <= cluster_count + 1; stop++)
		chain.stops[stop] = stop ? stop - 1 : cluster_count;
	for (size_t stop = 0; stop <= cluster_count; stop++)
		chain.legs[stop] = distance(&chain, stop, stop + 1);
	shorten(&chain);
	orient(&chain, training, clusters, sequence);

	AUTO_FREE uint32_t *old = NULL;
	TRY(ALLOCATE(old, training->items.count, err));
	memcpy(old, sequence, training->items.count * sizeof *old);
	for (size_t stop = 1; stop <= cluster_count; stop++) {
		struct index_span cluster = clusters[chain.stops[stop]];
		memcpy(sequence, old + cluster.first, cluster.count * sizeof *old);
		sequence += cluster.count;
	}
	return OF_OK;
}
