/* Puts clusters of items in a row in which neighbours are called by much the same runs. */
#ifndef ORDER_ALGORITHMS_CHAIN_H
#define ORDER_ALGORITHMS_CHAIN_H

#include "order/algorithms/training.h"

/*
 * @clusters cut @sequence, which has every item, into consecutive pieces. This rearranges the
 * pieces and leaves the inside of each as it is. It looks only so far from a piece's first place,
 * so similar ones should start near each other.
 *
 * @timing, from 0 to 1, is how much it matters when a run calls a cluster, and not only whether.
 */
enum of_status chain_clusters(const struct training *training, const struct index_span *clusters,
			      size_t cluster_count, double timing, uint32_t *sequence,
			      struct of_error *err);

#endif
