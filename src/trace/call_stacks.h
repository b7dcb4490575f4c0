/* Replays entries and exits on one stack for each thread. A zeroed struct has no threads. */
#ifndef TRACE_CALL_STACKS_H
#define TRACE_CALL_STACKS_H

#include "trace/event.h"

struct call_frame {
	uint32_t symbol;
	uint32_t mark; /* the caller's own */
	uint64_t time; /* of the entry */
};

struct call_stack {
	ARRAY(struct call_frame) frames; /* outermost first */
	uint64_t process, thread;
	uint64_t time; /* of the last call_stack_advance() */
	bool has_time;
	size_t counted; /* this many frames are in `open_counts` */
};

struct call_stacks {
	ARRAY(struct call_stack) threads;
	struct call_stack *current;
	struct id_table thread_ids;
	/* By thread and symbol, so that an exit without an entry need not search a deep stack. */
	struct id_table open_ids;
	ARRAY(size_t) open_counts;
};

/* Forgets every thread, as a new run must. The struct can be used again. */
void call_stacks_deinit(struct call_stacks *stacks);

/* Makes the event's thread the `current` one, which the functions below work on. */
enum of_status call_stacks_select(struct call_stacks *stacks, const struct event *event,
				  struct of_error *err);
enum of_status call_stacks_push(struct call_stacks *stacks, const struct event *entry,
				uint32_t mark, struct of_error *err);
/*
 * How many frames an exit from @symbol ends: 0 if it has no entry, and more than 1 if longjmp or
 * an exception skipped the exits of the frames above it.
 */
enum of_status call_stacks_match(struct call_stacks *stacks, uint32_t symbol, size_t *count,
				 struct of_error *err);
struct call_frame call_stacks_pop(struct call_stacks *stacks);

/* The innermost frame, or NULL. */
static inline const struct call_frame *call_stack_top(const struct call_stack *stack)
{
	return stack->frames.count ? &stack->frames.items[stack->frames.count - 1] : NULL;
}

/* Pops the frames that an exit from @symbol ends. */
enum of_status call_stacks_leave(struct call_stacks *stacks, uint32_t symbol, struct of_error *err);

/*
 * Moves the thread's clock to an entry or exit that is yet to be replayed. It returns the time
 * that has passed, and in *@symbol the function that spent it, or NO_INDEX if that is not known.
 */
uint64_t call_stack_advance(struct call_stack *stack, const struct event *event, uint32_t *symbol);

#endif
