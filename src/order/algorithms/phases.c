#include "order/algorithms/phases.h"

#include <stdlib.h>

#include "base/key_sort.h"
#include "profile/counts.h"

struct place {
	uint32_t phase, item; /* the phase as an index, counted from 1 */
};

struct division {
	const struct sections *sections;
	size_t count;		 /* of functions and planned parts */
	uint32_t *phase_of;	 /* by first namesake */
	uint32_t *last_run;	 /* by first namesake: the latest run that has it, counted from 1 */
	module_run_array slices; /* the part of one run that is in one phase */
	struct arena arena;
};

static void division_deinit(struct division *division)
{
	free(division->phase_of);
	free(division->last_run);
	free(division->slices.items);
	arena_deinit(&division->arena);
}

static bool is_part(const struct division *division, uint32_t id)
{
	return id >= division->sections->binary->functions.count;
}

static uint32_t first_namesake(const struct division *division, uint32_t id)
{
	return is_part(division, id) ? id : division->sections->first_namesake[id];
}

static void find_earliest_phases(struct division *division, const module_run_array *runs)
{
	for (size_t i = 0; i < division->count; i++)
		division->phase_of[i] = UINT32_MAX;
	ARRAY_EACH (run, *runs) {
		ARRAY_EACH (call, run->calls) {
			uint32_t *phase = &division->phase_of[first_namesake(division, call->id)];
			*phase = call->phase < *phase ? call->phase : *phase;
		}
	}
}

static enum of_status slice_run(struct division *division, const struct module_run *run,
				uint32_t run_number, const bool *taken, struct of_error *err)
{
	AUTO_FREE struct keyed_index *by_phase = NULL;
	TRY(ALLOCATE(by_phase, run->calls.count, err));
	size_t count = 0;
	ARRAY_EACH (call, run->calls) {
		uint32_t function = first_namesake(division, call->id);
		/* A later call finds the function in memory, and so has no say in its place. */
		if ((!is_part(division, function) && taken[function]) ||
		    call->phase != division->phase_of[function] ||
		    division->last_run[function] == run_number)
			continue;
		by_phase[count++] = (struct keyed_index){call->phase, function};
		division->last_run[function] = run_number;
	}
	TRY(key_sort(by_phase, count, err));
	struct first_call *calls;
	TRY(ARENA_ALLOCATE(&division->arena, calls, count, err));
	for (size_t i = 0, first = 0; i < count; i++) {
		calls[i] = (struct first_call){by_phase[i].index, by_phase[i].key};
		if (i + 1 < count && by_phase[i + 1].key == by_phase[i].key)
			continue;
		struct module_run slice = {run->header, {calls + first, i + 1 - first, 0}};
		TRY(ARRAY_PUSH(division->slices, slice, err));
		first = i + 1;
	}
	return OF_OK;
}

static enum of_status train_phases(struct phases *phases, const struct division *division,
				   struct of_error *err)
{
	size_t count = division->slices.count;
	AUTO_FREE struct keyed_index *by_phase = NULL;
	AUTO_FREE struct module_run *slices = NULL;
	AUTO_FREE uint32_t *scratch = NULL;
	TRY(ALLOCATE(by_phase, count, err));
	TRY(ALLOCATE(slices, count, err));
	TRY(ALLOCATE(scratch, division->count, err));
	for (uint32_t i = 0; i < count; i++)
		by_phase[i] = (struct keyed_index){division->slices.items[i].calls.items->phase, i};
	TRY(key_sort(by_phase, count, err));
	for (size_t i = 0, first = 0; i < count; i++) {
		slices[i] = division->slices.items[by_phase[i].index];
		if (i + 1 < count && by_phase[i + 1].key == by_phase[i].key)
			continue;
		TRY(ARRAY_EXTEND(phases->list, phases->list.count + 1, err));
		TRY(training_init(&phases->list.items[phases->list.count - 1].training,
				  division->sections, slices + first, i + 1 - first, scratch, err));
		first = i + 1;
	}
	return OF_OK;
}

static int by_pair(const void *left, const void *right)
{
	const struct item_edge *a = left, *b = right;
	return a->caller != b->caller ? COMPARE(a->caller, b->caller)
				      : COMPARE(a->callee, b->callee);
}

/* Namesakes are one item, so their edges may now repeat. */
static void join_repeats(item_edge_array *edges)
{
	ARRAY_SORT(*edges, by_pair);
	size_t kept = 0;
	ARRAY_EACH (edge, *edges) {
		struct item_edge *last = kept ? &edges->items[kept - 1] : NULL;
		if (!last || by_pair(last, edge) != 0)
			edges->items[kept++] = *edge;
		else
			count_add(&last->count, edge->count);
	}
	edges->count = kept;
}

static enum of_status share_edges(struct phases *phases, const struct sections *sections,
				  const function_edge_array *edges, struct of_error *err)
{
	AUTO_FREE struct place *places = NULL;
	TRY(ALLOCATE(places, sections->binary->functions.count, err));
	for (uint32_t phase = 0; phase < phases->list.count; phase++) {
		const struct training *training = &phases->list.items[phase].training;
		for (uint32_t item = 0; item < training->items.count; item++)
			places[training->items.items[item].function] =
				(struct place){phase + 1, item};
	}
	ARRAY_EACH (edge, *edges) {
		struct place caller = places[sections->first_namesake[edge->caller]];
		struct place callee = places[sections->first_namesake[edge->callee]];
		if (!callee.phase)
			continue;
		/* A call from elsewhere still makes the callee hot, as a call of itself does. */
		struct item_edge shared = {caller.phase == callee.phase ? caller.item : callee.item,
					   callee.item, edge->weight};
		TRY(ARRAY_PUSH(phases->list.items[callee.phase - 1].edges, shared, err));
	}
	ARRAY_EACH (phase, phases->list)
		join_repeats(&phase->edges);
	return OF_OK;
}

enum of_status phases_init(struct phases *phases, const struct sections *sections, size_t parts,
			   const module_run_array *runs, const bool *taken,
			   const function_edge_array *edges, struct of_error *err)
{
	SCOPED(division)
	struct division division = {sections, .count = sections->binary->functions.count + parts};
	TRY(ALLOCATE(division.phase_of, division.count, err));
	TRY(ALLOCATE(division.last_run, division.count, err));
	find_earliest_phases(&division, runs);
	for (size_t i = 0; i < runs->count; i++)
		TRY(slice_run(&division, &runs->items[i], i + 1, taken, err));
	TRY(train_phases(phases, &division, err));
	return edges ? share_edges(phases, sections, edges, err) : OF_OK;
}

void phases_deinit(struct phases *phases)
{
	ARRAY_EACH (phase, phases->list) {
		training_deinit(&phase->training);
		free(phase->edges.items);
	}
	free(phases->list.items);
}

enum of_status phases_arrange(const struct phases *phases, const struct algorithm *algorithm,
			      index_array *functions, struct of_error *err)
{
	ARRAY_EACH (phase, phases->list) {
		const struct training *training = &phase->training;
		AUTO_FREE uint32_t *sequence = NULL;
		TRY(ALLOCATE(sequence, training->items.count, err));
		TRY(algorithm->arrange(&(struct algorithm_input){training, &phase->edges}, sequence,
				       err));
		for (size_t i = 0; i < training->items.count; i++)
			TRY(ARRAY_PUSH(*functions, training->items.items[sequence[i]].function,
				       err));
	}
	return OF_OK;
}
