#include "order/ordering.h"

#include <stdio.h>

#include "order/algorithms/algorithm.h"
#include "support.h"

enum {
	MOST_FUNCTIONS = 200,
	MOST_RUNS = 12,
	SAMPLES = 60,
};

/* A random binary with namesakes and sizes of every magnitude, and random runs and calls of it. */
struct sample {
	uint64_t random;
	struct binary *binary;
	struct module_profile view;
	function_edge_array edges;
	uint32_t phase_of[MOST_FUNCTIONS]; /* the earliest; NO_INDEX if it never ran */

	char names[MOST_FUNCTIONS][16];
	struct run_header headers[MOST_RUNS];
	struct module_run runs[MOST_RUNS];
	struct first_call calls[MOST_RUNS][MOST_FUNCTIONS];
	struct call_edge edge_items[MOST_FUNCTIONS];
};

static uint32_t draw(struct sample *sample, uint32_t limit)
{
	sample->random = sample->random * 6364136223846793005u + 1442695040888963407u;
	return (sample->random >> 33) % limit;
}

static void draw_binary(struct sample *sample, bool with_namesakes)
{
	struct code_symbol symbols[MOST_FUNCTIONS];
	size_t count = 1 + draw(sample, MOST_FUNCTIONS);
	uint64_t address = 0x1000;
	for (uint32_t i = 0; i < count; i++) {
		snprintf(sample->names[i], sizeof sample->names[i], "f%u",
			 with_namesakes ? draw(sample, count) : i);
		symbols[i] = (struct code_symbol){.name = sample->names[i],
						  .address = address,
						  .size = 1 + draw(sample, 1u << draw(sample, 18))};
		address += symbols[i].size + draw(sample, 20);
		sample->phase_of[i] = NO_INDEX;
		sample->edge_items[i] = (struct call_edge){draw(sample, count), draw(sample, count),
							   UINT64_MAX >> draw(sample, 64)};
	}
	sample->binary = binary_of(symbols, count);
	sample->view.binary = sample->binary;
	sample->edges = (function_edge_array){sample->edge_items, count, count};
}

static void draw_runs(struct sample *sample)
{
	size_t count = sample->binary->functions.count, phases = 1 + draw(sample, 3);
	sample->view.runs.items = sample->runs;
	sample->view.runs.count = 1 + draw(sample, MOST_RUNS);
	for (size_t run = 0; run < sample->view.runs.count; run++) {
		sample->headers[run] =
			(struct run_header){.weight = UINT64_MAX >> draw(sample, 64)};
		sample->runs[run] =
			(struct module_run){&sample->headers[run], {.items = sample->calls[run]}};
		bool called[MOST_FUNCTIONS] = {0};
		for (size_t tries = draw(sample, count) + (run == 0); tries > 0; tries--) {
			struct first_call call = {draw(sample, count), draw(sample, phases)};
			if (called[call.id])
				continue;
			called[call.id] = true;
			sample->calls[run][sample->runs[run].calls.count++] = call;
			if (call.phase < sample->phase_of[call.id])
				sample->phase_of[call.id] = call.phase;
		}
	}
}

static void check_order(const struct sample *sample, const char *algorithm, bool checks_phases)
{
	SCOPED(ordering) struct ordering ordering = {0};
	struct ordering_options options = {.algorithm = algorithm, .edges = &sample->edges};
	assert_ok(ordering_compute(&sample->view, &options, &ordering, &test_error));

	unsigned mentions[MOST_FUNCTIONS] = {0};
	uint32_t phase = 0;
	ARRAY_EACH (function, ordering.functions) {
		mentions[*function]++;
		assert_true(!checks_phases || sample->phase_of[*function] >= phase);
		phase = sample->phase_of[*function];
	}
	for (size_t i = 0; i < sample->binary->functions.count; i++)
		assert_int_equal(mentions[i], sample->phase_of[i] != NO_INDEX);
}

static void every_algorithm_lists_what_ran_once_and_by_phase(void **state)
{
	(void)state;
	for (uint64_t seed = 0; seed < SAMPLES; seed++) {
		struct sample sample = {.random = seed};
		bool with_namesakes = seed % 2;
		draw_binary(&sample, with_namesakes);
		draw_runs(&sample);
		for (const char *const *name = algorithm_names; *name; name++)
			check_order(&sample, *name, !with_namesakes);
		binary_free(sample.binary);
	}
}

static void unknown_algorithm_is_refused(void **state)
{
	(void)state;
	SCOPED(ordering) struct ordering ordering = {0};
	struct ordering_options options = {.algorithm = "best"};

	assert_fails(
		ordering_compute(&(struct module_profile){0}, &options, &ordering, &test_error),
		OF_E_USAGE, "no algorithm 'best'");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_algorithm_lists_what_ran_once_and_by_phase),
		cmocka_unit_test(unknown_algorithm_is_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
