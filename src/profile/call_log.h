/* Each entry and exit as it is read, with the stack that it leaves its thread with. */
#ifndef PROFILE_CALL_LOG_H
#define PROFILE_CALL_LOG_H

#include "profile/run_tally.h"
#include "trace/call_stacks.h"

enum call_step_kind {
	STEP_ENTER,
	STEP_EXIT,
	STEP_UNWIND, /* the frame had no exit, and ended with one further out */
	STEP_STRAY_EXIT,
};

struct call_step {
	enum call_step_kind kind;
	uint32_t symbol;
	uint64_t time;
	size_t depth; /* of the frame, from 0; for a stray exit, of the stack */
	const struct call_stack *stack;
};

struct call_log {
	struct event_sink sink; /* send the events here; it takes any run */
	/* Set both, and get back from the log with CONTAINER_OF(). */
	void (*on_run)(struct call_log *log, const struct run_header *run);
	enum of_status (*on_step)(struct call_log *log, const struct call_step *step,
				  struct of_error *err);
	struct run_tally runs;
	uint64_t step_count;

	bool uses_run;
	struct call_stacks stacks;
};

void call_log_init(struct call_log *log);
void call_log_deinit(struct call_log *log);

#endif
