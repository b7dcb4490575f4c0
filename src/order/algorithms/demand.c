/* The functions that the most runs call come first. A budget keeps the front of this order. */
#include "base/key_sort.h"
#include "order/algorithms/algorithm.h"

static enum of_status arrange(const struct algorithm_input *input, uint32_t *sequence,
			      struct of_error *err)
{
	const struct training *training = input->training;
	size_t count = training->items.count;
	TRY(training_by_lateness(training, sequence, err));
	AUTO_FREE struct keyed_index *keys = NULL;
	TRY(ALLOCATE(keys, count, err));
	for (size_t i = 0; i < count; i++) {
		double demand = training->items.items[sequence[i]].demand;
		keys[i] =
			(struct keyed_index){demand < 0x1p63 ? ~(uint64_t)demand : 0, sequence[i]};
	}
	TRY(key_sort(keys, count, err));
	for (size_t i = 0; i < count; i++)
		sequence[i] = keys[i].index;
	return OF_OK;
}

const struct algorithm demand_ranking = {.is_ranking = true, .arrange = arrange};
