#include "run/record/tracee/stop_queue.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>

#include "run/clock.h"

enum {
	/* Up to this many, a sweep costs less than the timer for a later one. */
	FEW_THREADS = 64,
	/* In nanoseconds: some times what a thread adds to a sweep. */
	SWEEP_INTERVAL_PER_THREAD = 1000,
	/* The interval doubles after a sweep that finds nothing, up to this many times in a row. */
	MOST_DOUBLINGS = 4,
};

bool stop_is_call_boundary(const struct stop *stop)
{
	return WIFSTOPPED(stop->status) && WSTOPSIG(stop->status) == (SIGTRAP | 0x80);
}

static void note_busy(struct stop_queue *queue, pid_t thread)
{
	size_t place = 0;
	while (place < COUNT_OF(queue->busy) - 1 && queue->busy[place] != thread)
		place++;
	memmove(queue->busy + 1, queue->busy, place * sizeof *queue->busy);
	queue->busy[0] = thread;
}

static enum of_status add(struct stop_queue *queue, struct stop stop, struct of_error *err)
{
	if (WIFSTOPPED(stop.status))
		note_busy(queue, stop.task);
	return ARRAY_PUSH(queue->stops, stop, err);
}

enum of_status stop_queue_ask(struct stop_queue *queue, pid_t thread, struct of_error *err)
{
	struct stop stop;
	stop.task = thread > 0 ? waitpid(thread, &stop.status, TRACED_ONLY | WNOHANG) : 0;
	return stop.task > 0 ? add(queue, stop, err) : OF_OK;
}

enum of_status stop_queue_sweep(struct stop_queue *queue, struct of_error *err)
{
	memset(queue->busy + 1, 0, sizeof queue->busy - sizeof *queue->busy);
	queue->owes_sweep = false;
	size_t known = queue->stops.count;
	struct stop stop;
	while ((stop.task = waitpid(-1, &stop.status, TRACED_ONLY | WNOHANG)) > 0) {
		TRY(add(queue, stop, err));
		/* The usual case: the only thread is at a trap, so no other stop can be ready. */
		if (queue->threads == 1 && stop.status == W_STOPCODE(SIGTRAP))
			return OF_OK;
	}
	queue->none_left = stop.task < 0 && errno == ECHILD;
	if (queue->threads <= FEW_THREADS)
		return OF_OK;
	if (queue->stops.count > known)
		queue->doublings = 0;
	else if (queue->doublings < MOST_DOUBLINGS)
		queue->doublings++;
	queue->next_sweep_time =
		clock_now() + (queue->threads * SWEEP_INTERVAL_PER_THREAD << queue->doublings);
	return OF_OK;
}

enum of_status stop_queue_notice(struct stop_queue *queue, pid_t thread, struct of_error *err)
{
	if (queue->threads <= FEW_THREADS)
		return stop_queue_sweep(queue, err);
	queue->owes_sweep = true;
	pid_t busy[COUNT_OF(queue->busy)];
	memcpy(busy, queue->busy, sizeof busy);
	TRY(stop_queue_ask(queue, thread, err));
	for (size_t i = 0; i < COUNT_OF(busy); i++)
		if (busy[i] != thread)
			TRY(stop_queue_ask(queue, busy[i], err));
	return queue->next_sweep_time <= clock_now() ? stop_queue_sweep(queue, err) : OF_OK;
}

uint64_t stop_queue_deadline(const struct stop_queue *queue)
{
	return queue->owes_sweep ? queue->next_sweep_time : NEVER;
}

enum of_status stop_queue_wait(struct stop_queue *queue, struct of_error *err)
{
	sigset_t child;
	sigemptyset(&child);
	sigaddset(&child, SIGCHLD);
	siginfo_t info;
	return clock_await_signal(&child, stop_queue_deadline(queue), &info)
		       ? stop_queue_notice(queue, info.si_pid, err)
		       : stop_queue_sweep(queue, err);
}

bool stop_queue_take(struct stop_queue *queue, struct stop *out)
{
	while (queue->taken < queue->stops.count) {
		*out = queue->stops.items[queue->taken++];
		if (out->task)
			return true;
	}
	queue->stops.count = queue->taken = 0;
	return false;
}
