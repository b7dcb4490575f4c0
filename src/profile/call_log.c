#include "profile/call_log.h"

static enum of_status replay(struct call_log *log, const struct event *event, struct of_error *err)
{
	TRY(call_stacks_select(&log->stacks, event, err));
	log->step_count++;
	const struct call_stack *stack = log->stacks.current;
	struct call_step step = {STEP_ENTER, event->symbol, event->time, stack->frames.count,
				 stack};
	if (event->kind == EVENT_ENTER) {
		TRY(call_stacks_push(&log->stacks, event, 0, err));
		return log->on_step(log, &step, err);
	}
	size_t count;
	TRY(call_stacks_match(&log->stacks, event->symbol, &count, err));
	step.kind = STEP_STRAY_EXIT;
	if (count == 0)
		return log->on_step(log, &step, err);
	for (; count; count--) {
		step.kind = count > 1 ? STEP_UNWIND : STEP_EXIT;
		step.symbol = call_stacks_pop(&log->stacks).symbol;
		step.depth--;
		TRY(log->on_step(log, &step, err));
	}
	return OF_OK;
}

static void begin_run(struct call_log *log, const struct run_header *run)
{
	/* Nothing is summed, so each run may have a unit of its own. */
	struct run_header unitless = *run;
	unitless.time_unit = UNIT_NONE;
	log->uses_run = run_tally_add(&log->runs, &unitless, run->content & RUN_HAS_CALLS);
	call_stacks_deinit(&log->stacks);
	if (log->uses_run)
		log->on_run(log, run);
}

static enum of_status accept(struct event_sink *sink, const struct event *event,
			     struct of_error *err)
{
	struct call_log *log = CONTAINER_OF(sink, struct call_log, sink);
	if (event->kind == EVENT_RUN)
		begin_run(log, event->run);
	else if (log->uses_run && (event->kind == EVENT_ENTER || event->kind == EVENT_EXIT))
		return replay(log, event, err);
	return OF_OK;
}

void call_log_init(struct call_log *log)
{
	*log = (struct call_log){.sink.accept = accept};
}

void call_log_deinit(struct call_log *log)
{
	call_stacks_deinit(&log->stacks);
}
