/* The runs' first calls, one run after another. For a single run no order touches fewer pages. */
#include "order/algorithms/algorithm.h"

static enum of_status arrange(const struct algorithm_input *input, uint32_t *sequence,
			      struct of_error *err)
{
	(void)err;
	for (uint32_t i = 0; i < input->training->items.count; i++)
		sequence[i] = i;
	return OF_OK;
}

const struct algorithm first_call_algorithm = {.is_ranking = true, .arrange = arrange};
