#include "order/data_choice.h"

#include "sections/toolchain_data.h"

struct candidate {
	const struct data_object *object;
	size_t runs;
	uint64_t bytes; /* of all that its name would move */
};

/* Addresses have no say, so that the next build gives the same order. */
static int by_need(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;
	if (a->runs != b->runs)
		return COMPARE(b->runs, a->runs);
	return a->bytes != b->bytes ? COMPARE(a->bytes, b->bytes)
				    : strcmp(a->object->name, b->object->name);
}

enum of_status data_choose(const struct touched_data *touched, const struct binary *binary,
			   struct resolved_data *data, struct of_error *err)
{
	TRY(resolved_data_read_objects(data, binary, err));
	AUTO_FREE bool *is_toolchain = NULL;
	TRY(toolchain_find_data(binary, &data->objects, &is_toolchain, err));
	AUTO_FREE ARRAY(struct candidate) candidates = {0};
	for (size_t i = 0; i < data->objects.count; i++) {
		struct candidate candidate = {.object = &data->objects.items[i]};
		ARRAY_EACH (run, touched->runs)
			candidate.runs += run_data_overlap(run, candidate.object->address,
							   candidate.object->size) > 0;
		if (!candidate.runs || is_toolchain[i])
			continue;
		candidate.bytes = resolved_data_family_size(data, candidate.object->name);
		TRY(ARRAY_PUSH(candidates, candidate, err));
	}
	ARRAY_SORT(candidates, by_need);
	ARRAY_EACH (candidate, candidates)
		TRY(resolved_data_add_line(data, binary, candidate->object->name, 0, err));
	return OF_OK;
}
