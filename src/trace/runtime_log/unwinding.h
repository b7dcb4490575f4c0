/*
 * Follows each thread's stack to find the calls that end without an exit hook: after longjmp, an
 * exception in clang's code, or an exec.
 */
#ifndef TRACE_RUNTIME_LOG_UNWINDING_H
#define TRACE_RUNTIME_LOG_UNWINDING_H

#include "trace/call_stacks.h"
#include "trace/runtime_log/log.h"

struct unwinder {
	struct trace_reading *reading; /* the only member to set */
	struct call_stacks stacks;
	ARRAY(struct unwinder_thread) threads;
};

void unwinder_deinit(struct unwinder *unwinder);

/* Takes the event of a record before it is sent, and sends the exits that are missing before it. */
enum of_status unwinder_follow(struct unwinder *unwinder, const struct event *event,
			       const struct log_record *record, uint32_t image,
			       struct of_error *err);

#endif
