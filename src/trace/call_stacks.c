#include "trace/call_stacks.h"

#include <stdlib.h>

struct open_key {
	uint32_t thread, symbol;
};

void call_stacks_deinit(struct call_stacks *stacks)
{
	ARRAY_EACH (stack, stacks->threads)
		free(stack->frames.items);
	free(stacks->threads.items);
	free(stacks->open_counts.items);
	id_table_deinit(&stacks->thread_ids);
	id_table_deinit(&stacks->open_ids);
	*stacks = (struct call_stacks){0};
}

enum of_status call_stacks_select(struct call_stacks *stacks, const struct event *event,
				  struct of_error *err)
{
	const struct call_stack *current = stacks->current;
	if (current && current->thread == event->thread && current->process == event->process)
		return OF_OK;
	uint64_t key[] = {event->process, event->thread};
	uint32_t id;
	stacks->current = NULL;
	TRY(id_table_add(&stacks->thread_ids, key, sizeof key, &id, err));
	TRY(ARRAY_EXTEND(stacks->threads, (size_t)id + 1, err));
	stacks->current = &stacks->threads.items[id];
	stacks->current->process = event->process;
	stacks->current->thread = event->thread;
	return OF_OK;
}

enum of_status call_stacks_push(struct call_stacks *stacks, const struct event *entry,
				uint32_t mark, struct of_error *err)
{
	struct call_frame frame = {entry->symbol, mark, entry->time};
	return ARRAY_PUSH(stacks->current->frames, frame, err);
}

static struct open_key key_of(const struct call_stacks *stacks, uint32_t symbol)
{
	return (struct open_key){stacks->current - stacks->threads.items, symbol};
}

static size_t *find_open_count(const struct call_stacks *stacks, uint32_t symbol)
{
	struct open_key key = key_of(stacks, symbol);
	uint32_t id = id_table_find(&stacks->open_ids, &key, sizeof key);
	return id == NO_INDEX ? NULL : &stacks->open_counts.items[id];
}

/* Frames are counted only when an exit fails to match, so a well-formed trace pays nothing. */
static enum of_status count_open_frames(struct call_stacks *stacks, struct of_error *err)
{
	struct call_stack *stack = stacks->current;
	for (; stack->counted < stack->frames.count; stack->counted++) {
		struct open_key key = key_of(stacks, stack->frames.items[stack->counted].symbol);
		uint32_t id;
		TRY(id_table_add(&stacks->open_ids, &key, sizeof key, &id, err));
		TRY(ARRAY_EXTEND(stacks->open_counts, (size_t)id + 1, err));
		stacks->open_counts.items[id]++;
	}
	return OF_OK;
}

enum of_status call_stacks_match(struct call_stacks *stacks, uint32_t symbol, size_t *count,
				 struct of_error *err)
{
	const struct call_stack *stack = stacks->current;
	const struct call_frame *top = call_stack_top(stack);
	*count = top && top->symbol == symbol;
	if (!top || *count)
		return OF_OK;
	TRY(count_open_frames(stacks, err));
	const size_t *open = find_open_count(stacks, symbol);
	if (!open || !*open)
		return OF_OK;
	do
		++*count;
	while (stack->frames.items[stack->frames.count - *count].symbol != symbol);
	return OF_OK;
}

struct call_frame call_stacks_pop(struct call_stacks *stacks)
{
	struct call_stack *stack = stacks->current;
	struct call_frame frame = stack->frames.items[--stack->frames.count];
	if (stack->counted > stack->frames.count) {
		size_t *open = find_open_count(stacks, frame.symbol);
		if (open)
			--*open;
		stack->counted--;
	}
	return frame;
}

enum of_status call_stacks_leave(struct call_stacks *stacks, uint32_t symbol, struct of_error *err)
{
	size_t count;
	TRY(call_stacks_match(stacks, symbol, &count, err));
	for (; count; count--)
		call_stacks_pop(stacks);
	return OF_OK;
}

uint64_t call_stack_advance(struct call_stack *stack, const struct event *event, uint32_t *symbol)
{
	const struct call_frame *top = call_stack_top(stack);
	/* A forked child leaves functions that only its parent was seen to enter. */
	*symbol = top ? top->symbol : event->kind == EVENT_EXIT ? event->symbol : NO_INDEX;
	if (stack->has_time && event->time <= stack->time)
		return 0;
	uint64_t elapsed = stack->has_time && *symbol != NO_INDEX ? event->time - stack->time : 0;
	stack->time = event->time;
	stack->has_time = true;
	return elapsed;
}
