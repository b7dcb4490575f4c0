/*
 * The stops of traced threads, in order of arrival.
 *
 * Asking the kernel for any stop, a sweep, takes time for each traced thread, however idle. Asking
 * about one thread does not, and SIGCHLD names the thread. But a SIGCHLD that is still pending
 * hides the next. So among many threads the queue asks about those that were named or busy lately,
 * and sweeps for the rest at intervals. The caller must have SIGCHLD blocked.
 */
#ifndef RUN_RECORD_TRACEE_STOP_QUEUE_H
#define RUN_RECORD_TRACEE_STOP_QUEUE_H

#include <sys/types.h>

#include "base/array.h"

/*
 * For waitpid(). Traced tasks always qualify, and ordinary children do not, such as those that a
 * shell started before it executed the recorder.
 */
#define TRACED_ONLY __WCLONE

struct stop {
	pid_t task;
	int status; /* as from waitpid() */
};

static inline int stop_event(const struct stop *stop)
{
	return stop->status >> 16;
}

bool stop_is_call_boundary(const struct stop *stop);

/* A zeroed queue is empty. */
struct stop_queue {
	ARRAY(struct stop) stops;
	size_t taken;
	size_t threads; /* how many are traced; the owner keeps it up to date */
	bool none_left;

	pid_t busy[8]; /* the latest to stop, or 0; a sweep forgets all but one */
	bool owes_sweep;
	unsigned doublings;
	uint64_t next_sweep_time;
};

/* For a SIGCHLD about @thread. */
enum of_status stop_queue_notice(struct stop_queue *queue, pid_t thread, struct of_error *err);
/* Queues the stop of @thread, if one is ready. */
enum of_status stop_queue_ask(struct stop_queue *queue, pid_t thread, struct of_error *err);
/* Queues every stop that is ready, so that a busy thread cannot starve the others. */
enum of_status stop_queue_sweep(struct stop_queue *queue, struct of_error *err);
/* When stop_queue_sweep() is due if no SIGCHLD comes, or NEVER. */
uint64_t stop_queue_deadline(const struct stop_queue *queue);
/* Waits for SIGCHLD or that deadline, and acts on it. */
enum of_status stop_queue_wait(struct stop_queue *queue, struct of_error *err);

bool stop_queue_take(struct stop_queue *queue, struct stop *out);

#endif
