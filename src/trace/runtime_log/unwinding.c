#include "trace/runtime_log/unwinding.h"

#include <stdlib.h>

/* So that an entry costs little, however deep the stack is. */
#define FRAMES_SEARCHED 64

struct open_frame {
	struct log_frame logged;
	uint32_t start, size; /* of its function's code; the start is cut as a return address is */
};

struct unwinder_thread {
	uint32_t image;
	ARRAY(struct open_frame) frames; /* beside those of its call stack */
};

void unwinder_deinit(struct unwinder *unwinder)
{
	ARRAY_EACH (thread, unwinder->threads)
		free(thread->frames.items);
	free(unwinder->threads.items);
	call_stacks_deinit(&unwinder->stacks);
}

/* An inlined function has the return address of the one that it lies in, and a hook of its own. */
static bool is_inlined_with(const struct log_frame *a, const struct log_frame *b)
{
	return a->return_address == b->return_address && a->hook_site != b->hook_site;
}

/* A callee lies deeper in the stack than every call that is still open. */
static size_t open_by_stack(const struct open_frame *frames, size_t count,
			    const struct log_frame *entered)
{
	/* This is another stack, such as a signal handler's. */
	if (entered->stack > frames[0].logged.stack)
		return count;
	size_t open = count, searched = 0;
	for (size_t i = count; i-- > 0 && frames[i].logged.stack <= entered->stack;) {
		if (!is_inlined_with(&frames[i].logged, entered))
			open = i;
		else if (++searched == FRAMES_SEARCHED)
			break;
	}
	return open;
}

/* A large frame reaches below small ones that were left, but it still shows who called it. */
static size_t open_by_caller(const struct open_frame *frames, size_t count,
			     const struct log_frame *entered)
{
	for (size_t i = count; i-- > 0 && count - i <= FRAMES_SEARCHED;) {
		if (is_inlined_with(&frames[i].logged, entered))
			break;
		if (entered->return_address - 1 - frames[i].start >= frames[i].size)
			continue;
		size_t open = i + 1;
		while (open < count && is_inlined_with(&frames[open].logged, &frames[i].logged))
			open++;
		return open;
	}
	return count;
}

static enum of_status unwind_to(struct unwinder *unwinder, size_t open, struct event exit,
				struct of_error *err)
{
	exit.kind = EVENT_EXIT;
	while (unwinder->stacks.current->frames.count > open) {
		exit.symbol = call_stacks_pop(&unwinder->stacks).symbol;
		TRY(sink_accept(unwinder->reading->sink, &exit, err));
	}
	return OF_OK;
}

static enum of_status enter(struct unwinder *unwinder, struct unwinder_thread *thread,
			    const struct event *event, const struct log_record *record,
			    struct of_error *err)
{
	const struct open_frame *frames = thread->frames.items;
	size_t open = unwinder->stacks.current->frames.count;
	if (open && record->frame.stack) {
		open = open_by_caller(frames, open_by_stack(frames, open, &record->frame),
				      &record->frame);
		TRY(unwind_to(unwinder, open, *event, err));
	}
	const struct symbol *symbol = &unwinder->reading->catalog->symbols.items[event->symbol];
	struct open_frame frame = {record->frame, record->address, symbol->function.size};
	/* Around an inlined call the stack pointer may be lower than it is inside. */
	if (open && is_inlined_with(&frames[open - 1].logged, &frame.logged))
		frame.logged.stack = frames[open - 1].logged.stack;
	thread->frames.count = open;
	TRY(ARRAY_PUSH(thread->frames, frame, err));
	return call_stacks_push(&unwinder->stacks, event, 0, err);
}

enum of_status unwinder_follow(struct unwinder *unwinder, const struct event *event,
			       const struct log_record *record, uint32_t image,
			       struct of_error *err)
{
	struct call_stacks *stacks = &unwinder->stacks;
	TRY(call_stacks_select(stacks, event, err));
	if (unwinder->threads.count < stacks->threads.count)
		TRY(ARRAY_EXTEND(unwinder->threads, stacks->threads.count, err));
	struct unwinder_thread *thread =
		&unwinder->threads.items[stacks->current - stacks->threads.items];
	if (thread->image != image)
		TRY(unwind_to(unwinder, 0, *event, err));
	thread->image = image;
	if (event->kind == EVENT_ENTER)
		return enter(unwinder, thread, event, record, err);
	return event->kind == EVENT_EXIT ? call_stacks_leave(stacks, event->symbol, err) : OF_OK;
}
