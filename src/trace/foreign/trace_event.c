/* Chrome's trace-event JSON, which uftrace, clang and many other tracers write. */
#include <math.h>
#include <stdlib.h>

#include "trace/call_stacks.h"
#include "trace/foreign/slice_sorter.h"
#include "trace/json_stream.h"
#include "trace/scan.h"
#include "trace/symbolizer.h"

/* In microseconds: about 140 years, so that a time and a duration add up in nanoseconds. */
#define LONGEST_TIME 4.5e15

struct traced_thread {
	uint64_t process, thread;
	int64_t last_start; /* of a whole slice, in the file's order */

	ARRAY(int64_t) ends; /* of the whole slices that are open */
};

struct trace_events {
	struct trace_reading *reading;
	struct input *input;
	uint32_t object;
	struct id_table thread_ids, named_ids;
	ARRAY(struct traced_thread) threads;
	struct call_stacks begun; /* what waits for its end event */
	struct slice_sorter sorter;
	slice_array exits; /* a heap */
	int64_t earliest;  /* if it is below 0 */
};

static void trace_events_deinit(struct trace_events *events)
{
	id_table_deinit(&events->thread_ids);
	id_table_deinit(&events->named_ids);
	ARRAY_EACH (thread, events->threads)
		free(thread->ends.items);
	call_stacks_deinit(&events->begun);
	free(events->threads.items);
	slice_sorter_deinit(&events->sorter);
	free(events->exits.items);
}

/* Some writers quote their numbers. */
static bool get_real(const json_t *value, double *number)
{
	const char *text = json_string_value(value);
	char *end = NULL;
	*number = text ? strtod(text, &end) : json_real_value(value);
	return text ? end != text && !*end : json_is_real(value);
}

static enum of_status get_time(const struct trace_events *events, const json_t *event,
			       const char *key, int64_t *nanoseconds, struct of_error *err)
{
	double microseconds, whole;
	if (!get_real(json_object_get(event, key), &microseconds) ||
	    !(fabs(microseconds) < LONGEST_TIME))
		return FAIL_AT_LINE(events->input, err,
				    "this event's \"%s\" is not a time in microseconds; mend or "
				    "remove the event",
				    key);
	double fraction = modf(microseconds, &whole);
	*nanoseconds = (int64_t)whole * 1000 + llround(fraction * 1000);
	return OF_OK;
}

/* A process or thread that has a name for an id gets a number above the real ones. */
static enum of_status get_id(struct trace_events *events, const json_t *value, uint64_t *id,
			     struct of_error *err)
{
	double number;
	if (get_real(value, &number) && fabs(number) < 0x1p63) {
		*id = (int64_t)number;
	} else if (json_is_string(value)) {
		uint32_t named;
		TRY(id_table_add(&events->named_ids, json_string_value(value),
				 json_string_length(value), &named, err));
		*id = (UINT64_C(1) << 32) + named;
	} else if (number > 0 && number < 0x1p64) {
		*id = (uint64_t)number;
	}
	return OF_OK;
}

static enum of_status find_thread(struct trace_events *events, const json_t *event,
				  uint32_t *thread, struct of_error *err)
{
	uint64_t ids[2] = {0};
	TRY(get_id(events, json_object_get(event, "pid"), &ids[0], err));
	ids[1] = ids[0];
	TRY(get_id(events, json_object_get(event, "tid"), &ids[1], err));
	TRY(id_table_add(&events->thread_ids, ids, sizeof ids, thread, err));
	struct traced_thread added = {.process = ids[0], .thread = ids[1], .last_start = INT64_MIN};
	return *thread < events->threads.count ? OF_OK : ARRAY_PUSH(events->threads, added, err);
}

static enum of_status read_duration(struct trace_events *events, const json_t *event,
				    struct slice *slice, struct of_error *err)
{
	slice->duration = 0;
	if (json_object_get(event, "dur"))
		TRY(get_time(events, event, "dur", &slice->duration, err));
	if (slice->duration < 0)
		slice->duration = 0;
	struct traced_thread *thread = &events->threads.items[slice->thread];
	events->sorter.callees_come_first |= slice->time < thread->last_start;
	thread->last_start = slice->time;
	return OF_OK;
}

static enum of_status read_event(void *context, const json_t *event, struct of_error *err)
{
	struct trace_events *events = context;
	if (!json_is_object(event))
		return FAIL_AT_LINE(events->input, err,
				    "expected an event, which is a JSON object; check that this is "
				    "the right file");
	const char *phase = json_string_value(json_object_get(event, "ph"));
	const char *name = json_string_value(json_object_get(event, "name"));
	/* uftrace writes the scheduler's events as calls, and not always in pairs. */
	if (!phase || !*phase || phase[1] || !strchr("BEX", *phase) ||
	    (name && text_after(name, "linux:") && name[6] != ':'))
		return OF_OK;

	struct slice slice = {.duration = *phase == 'B' ? SLICE_BEGINS : SLICE_ENDS,
			      .symbol = NO_INDEX};
	TRY(get_time(events, event, "ts", &slice.time, err));
	TRY(find_thread(events, event, &slice.thread, err));
	if (*phase == 'X')
		TRY(read_duration(events, event, &slice, err));
	struct reported_code code = {.object = events->object, .name = name};
	if (name && *name)
		TRY(symbolizer_find(events->reading->symbolizer, &code, &slice.symbol, err));
	else if (*phase != 'E')
		TRY(symbolizer_add_other(events->reading->symbolizer, events->object, "[unknown]",
					 CODE_UNKNOWN, &slice.symbol, err));
	if (slice.time < events->earliest)
		events->earliest = slice.time;
	return slice_sorter_add(&events->sorter, slice, err);
}

static struct event event_of(const struct trace_events *events, enum event_kind kind,
			     const struct slice *slice)
{
	const struct traced_thread *thread = &events->threads.items[slice->thread];
	return (struct event){.kind = kind,
			      .symbol = slice->symbol,
			      .process = thread->process,
			      .thread = thread->thread,
			      .time = (uint64_t)slice->time - (uint64_t)events->earliest};
}

static enum of_status send(struct trace_events *events, struct event event, struct of_error *err)
{
	return sink_accept(events->reading->sink, &event, err);
}

/* An exit's sequence is its depth, so of those at one time the innermost is first. */
static int by_exit(const void *left, const void *right)
{
	const struct slice *a = left, *b = right;
	if (a->time != b->time)
		return COMPARE(a->time, b->time);
	return a->thread != b->thread ? COMPARE(a->thread, b->thread)
				      : COMPARE(b->sequence, a->sequence);
}

static enum of_status send_exits_until(struct trace_events *events, int64_t time,
				       struct of_error *err)
{
	while (events->exits.count && events->exits.items[0].time <= time) {
		struct slice ended = slice_heap_pop(&events->exits, by_exit);
		events->threads.items[ended.thread].ends.count--;
		TRY(send(events, event_of(events, EVENT_EXIT, &ended), err));
	}
	return OF_OK;
}

static enum of_status plan_exit(struct trace_events *events, struct slice slice,
				struct of_error *err)
{
	struct traced_thread *thread = &events->threads.items[slice.thread];
	slice.time += slice.duration;
	slice.sequence = thread->ends.count;
	/* Rounding can make a callee seem to outlast its caller. */
	if (thread->ends.count && slice.time > thread->ends.items[thread->ends.count - 1])
		slice.time = thread->ends.items[thread->ends.count - 1];
	TRY(ARRAY_PUSH(thread->ends, slice.time, err));
	return slice_heap_push(&events->exits, slice, by_exit, err);
}

/* An end that names an outer call ends those inside it too, as after longjmp. */
static enum of_status send_end(struct trace_events *events, struct event end, struct of_error *err)
{
	size_t ended;
	TRY(call_stacks_select(&events->begun, &end, err));
	TRY(call_stacks_match(&events->begun, end.symbol, &ended, err));
	if (ended)
		TRY(call_stacks_leave(&events->begun, end.symbol, err));
	else if (call_stack_top(events->begun.current))
		end.symbol = call_stacks_pop(&events->begun).symbol;
	/* With nothing begun, it is a forked child that returns into its parent's frames. */
	return end.symbol == NO_INDEX ? OF_OK : send(events, end, err);
}

static enum of_status send_slice(struct trace_events *events, struct slice slice,
				 struct of_error *err)
{
	TRY(send_exits_until(events, slice.time, err));
	if (slice.duration == SLICE_ENDS)
		return send_end(events, event_of(events, EVENT_EXIT, &slice), err);
	struct event entry = event_of(events, EVENT_ENTER, &slice);
	TRY(send(events, entry, err));
	if (slice.duration != SLICE_BEGINS)
		return plan_exit(events, slice, err);
	TRY(call_stacks_select(&events->begun, &entry, err));
	return call_stacks_push(&events->begun, &entry, 0, err);
}

static enum of_status read_trace_events(struct trace_reading *reading, struct of_error *err)
{
	SCOPED(trace_events)
	struct trace_events events = {.reading = reading, .input = reading->input};
	struct run_header header = {.content = RUN_HAS_ORDER | RUN_IS_COMPLETE | RUN_HAS_CALLS,
				    .time_unit = UNIT_NANOSECONDS,
				    .cost_unit = UNIT_NANOSECONDS};
	TRY(reading_begin_run(reading, header, err));
	TRY(symbolizer_use_object(reading->symbolizer, UNNAMED_OBJECT, NULL, &events.object, err));

	bool lost_event;
	TRY(json_stream_each(events.input, "traceEvents", read_event, &events, &lost_event, err));
	if (lost_event)
		warnings_add(reading->warnings,
			     "%s: the file is cut short, and its last event is left out",
			     events.input->name);

	TRY(slice_sorter_finish(&events.sorter, err));
	for (uint64_t i = 0; i < events.sorter.count; i++) {
		struct slice slice;
		TRY(slice_sorter_next(&events.sorter, &slice, err));
		TRY(send_slice(&events, slice, err));
	}
	return send_exits_until(&events, INT64_MAX, err);
}

static bool recognizes(const struct trace_head *head)
{
	char first = head->text[strspn(head->text, " \t\r\n")];
	return (first == '{' && strstr(head->text, "\"traceEvents\"")) ||
	       (first == '[' && strstr(head->text, "\"ph\""));
}

const struct trace_reader trace_event_reader = {
	.name = "trace-event",
	.summary = "Chrome's trace-event JSON, as from `uftrace dump --chrome`",
	.recognizes = recognizes,
	.read = read_trace_events,
};
