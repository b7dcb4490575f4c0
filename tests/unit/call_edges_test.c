#include "support.h"

#include "profile/call_edges.h"

static void send(struct call_edges *edges, struct event event)
{
	assert_ok(sink_accept(&edges->sink, &event, &test_error));
}

static void begin_run(struct call_edges *edges, unsigned content, uint64_t weight)
{
	struct run_header run = {.content = content, .weight = weight};
	send(edges, (struct event){.kind = EVENT_RUN, .run = &run});
}

static void call(struct call_edges *edges, enum event_kind kind, uint64_t thread, uint32_t symbol)
{
	send(edges, (struct event){.kind = kind, .thread = thread, .symbol = symbol});
}

static void assert_edge(const struct call_edges *edges, size_t index, struct call_edge expected)
{
	assert_in_range(index, 0, edges->edges.count - 1);
	assert_memory_equal(&edges->edges.items[index], &expected, sizeof expected);
}

static void caller_is_the_innermost_open_frame_of_the_same_thread(void **state)
{
	(void)state;
	SCOPED(call_edges) struct call_edges edges;
	call_edges_init(&edges);
	begin_run(&edges, RUN_HAS_CALLS, 1);
	call(&edges, EVENT_ENTER, 1, 10);
	call(&edges, EVENT_ENTER, 2, 20);
	call(&edges, EVENT_ENTER, 1, 11);
	call(&edges, EVENT_EXIT, 1, 20);
	call(&edges, EVENT_ENTER, 1, 12);
	call(&edges, EVENT_EXIT, 1, 11);
	call(&edges, EVENT_EXIT, 1, 12);
	call(&edges, EVENT_ENTER, 1, 11);
	begin_run(&edges, RUN_HAS_CALLS, 1);
	call(&edges, EVENT_ENTER, 1, 13);

	assert_int_equal(edges.edges.count, 2);
	assert_edge(&edges, 0, (struct call_edge){10, 11, 2});
	assert_edge(&edges, 1, (struct call_edge){11, 12, 1});
}

static void each_run_counts_once_and_by_its_weight(void **state)
{
	(void)state;
	SCOPED(call_edges) struct call_edges edges;
	call_edges_init(&edges);
	struct event stack = {
		.kind = EVENT_STACK, .frames = (uint32_t[]){1, 2, 3}, .depth = 3, .amount = 5};
	begin_run(&edges, RUN_HAS_STACKS, 2);
	send(&edges, stack);
	begin_run(&edges, RUN_HAS_STACKS | RUN_HAS_EDGES, 1);
	send(&edges, stack);
	send(&edges, (struct event){.kind = EVENT_EDGE, .caller = 1, .symbol = 2, .calls = 100});
	send(&edges,
	     (struct event){.kind = EVENT_EDGE, .caller = 2, .symbol = 3, .calls = UINT64_MAX});

	assert_int_equal(edges.edges.count, 2);
	assert_edge(&edges, 0, (struct call_edge){1, 2, 110});
	assert_edge(&edges, 1, (struct call_edge){2, 3, UINT64_MAX});
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(caller_is_the_innermost_open_frame_of_the_same_thread),
		cmocka_unit_test(each_run_counts_once_and_by_its_weight),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
