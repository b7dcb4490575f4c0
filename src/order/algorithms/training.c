#include "order/algorithms/training.h"

#include <stdlib.h>

#include "base/key_sort.h"

/* The algorithm that places planned parts takes sizes only to weigh one run against another. */
#define TYPICAL_PART_BYTES 128

static uint64_t footprint(const struct sections *sections, uint32_t function)
{
	if (function >= sections->binary->functions.count)
		return TYPICAL_PART_BYTES;
	uint64_t size = 0;
	for (uint32_t i = function; i != NO_INDEX; i = sections->next_namesake[i])
		size += align_up(layout_size(&sections->binary->functions.items[i]),
				 sections->list.items[sections->section_of[i]].alignment);
	return size;
}

/* @item_of counts from 1. */
static enum of_status add_run(struct training *training, const struct sections *sections,
			      const struct module_run *from, uint32_t *item_of,
			      struct of_error *err)
{
	TRY(ARRAY_EXTEND(training->runs, training->runs.count + 1, err));
	struct training_run *run = &training->runs.items[training->runs.count - 1];
	TRY(ARRAY_RESERVE(run->items, from->calls.count, err));
	double size = 0;
	ARRAY_EACH (call, from->calls) {
		if (!item_of[call->id]) {
			struct item item = {.function = call->id,
					    .size = footprint(sections, call->id)};
			TRY(ARRAY_PUSH(training->items, item, err));
			item_of[call->id] = training->items.count;
		}
		TRY(ARRAY_PUSH(run->items, item_of[call->id] - 1, err));
		size += training->items.items[item_of[call->id] - 1].size;
		run->digest = run->digest * 1000003 + call->id;
	}
	run->weight = from->header->weight;
	run->stake = run->weight / size;
	return OF_OK;
}

static enum of_status add_runs(struct training *training, const struct sections *sections,
			       const struct module_run *runs, size_t run_count, uint32_t *item_of,
			       struct of_error *err)
{
	AUTO_FREE struct keyed_index *by_weight = NULL;
	TRY(ALLOCATE(by_weight, run_count, err));
	for (uint32_t i = 0; i < run_count; i++)
		by_weight[i] = (struct keyed_index){~runs[i].header->weight, i};
	TRY(key_sort(by_weight, run_count, err));
	for (size_t i = 0; i < run_count; i++)
		if (runs[by_weight[i].index].calls.count)
			TRY(add_run(training, sections, &runs[by_weight[i].index], item_of, err));
	return OF_OK;
}

static int by_falling_stake(const void *left, const void *right)
{
	const struct training_run *a = left, *b = right;
	return a->stake != b->stake ? COMPARE(b->stake, a->stake) : COMPARE(a->digest, b->digest);
}

static void weigh_items(struct training *training)
{
	ARRAY_EACH (run, training->runs) {
		for (size_t step = 0; step < run->items.count; step++) {
			struct item *item = &training->items.items[run->items.items[step]];
			item->demand += run->weight;
			item->lateness += (double)run->weight * step / run->items.count;
		}
	}
	ARRAY_EACH (item, training->items)
		item->lateness /= item->demand;
}

enum of_status training_init(struct training *training, const struct sections *sections,
			     const struct module_run *runs, size_t run_count, uint32_t *item_of,
			     struct of_error *err)
{
	enum of_status status = add_runs(training, sections, runs, run_count, item_of, err);
	ARRAY_EACH (item, training->items)
		item_of[item->function] = 0;
	TRY(status);
	ARRAY_SORT(training->runs, by_falling_stake);
	for (size_t i = training->runs.count; i-- > 0;)
		training->runs.items[i].stake /= training->runs.items[0].stake;
	weigh_items(training);
	return OF_OK;
}

void training_deinit(struct training *training)
{
	ARRAY_EACH (run, training->runs)
		free(run->items.items);
	free(training->runs.items);
	free(training->items.items);
}

enum of_status training_by_lateness(const struct training *training, uint32_t *sequence,
				    struct of_error *err)
{
	size_t count = training->items.count;
	AUTO_FREE struct keyed_index *keys = NULL;
	TRY(ALLOCATE(keys, count, err));
	for (uint32_t i = 0; i < count; i++) {
		const struct item *item = &training->items.items[i];
		uint64_t lateness = item->lateness * UINT32_MAX;
		keys[i] = (struct keyed_index){lateness << 32 | item->function, i};
	}
	TRY(key_sort(keys, count, err));
	for (size_t i = 0; i < count; i++)
		sequence[i] = keys[i].index;
	return OF_OK;
}
