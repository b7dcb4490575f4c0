#include "trace/qtrace/stack.h"

#include <stdlib.h>

#define SEARCH_CREDIT_PER_STEP 16

/* One block's effect on one stack. */
struct step {
	struct guest_stack *stack;
	const struct translated_block *block;
	struct stack_output *output;
	bool is_resumed; /* the thread has just come back from the kernel */
	bool is_call;
};

void guest_stack_deinit(struct guest_stack *stack)
{
	free(stack->frames.items);
	free(stack->shown.items);
	free(stack->interruptions.items);
	*stack = (struct guest_stack){.last.symbol = NO_INDEX};
}

static enum of_status tell(struct stack_output *output, enum event_kind kind, uint32_t symbol,
			   struct of_error *err)
{
	output->event.kind = kind;
	output->event.symbol = symbol;
	return sink_accept(output->sink, &output->event, err);
}

/* Sends the exits of the shown frames from @depth up, and of those that were waiting for them. */
static inline enum of_status hide_from(struct guest_stack *stack, size_t depth,
				       struct stack_output *output, struct of_error *err)
{
	while (stack->shown.count) {
		const struct shown_frame *top = &stack->shown.items[stack->shown.count - 1];
		if (stack->shown.count <= depth && !top->has_returned)
			break;
		if (!top->has_returned && top->machine_frame != NO_INDEX)
			stack->frames.items[top->machine_frame].shown = NO_INDEX;
		stack->shown.count--;
		TRY(tell(output, EVENT_EXIT, top->symbol, err));
	}
	return OF_OK;
}

static enum of_status unwind_to(struct step *step, size_t depth, struct of_error *err)
{
	struct guest_stack *stack = step->stack;
	while (stack->frames.count > depth) {
		uint32_t shown = stack->frames.items[--stack->frames.count].shown;
		if (shown != NO_INDEX)
			stack->shown.items[shown].has_returned = true;
	}
	return hide_from(stack, SIZE_MAX, step->output, err);
}

static enum of_status push(struct step *step, uint32_t return_address, struct of_error *err)
{
	struct guest_stack *stack = step->stack;
	uint32_t symbol = step->block->place.symbol;
	struct machine_frame frame = {symbol, return_address, stack->shown.count};
	struct shown_frame shown = {symbol, stack->frames.count, false};
	TRY(ARRAY_PUSH(stack->frames, frame, err));
	TRY(ARRAY_PUSH(stack->shown, shown, err));
	return tell(step->output, EVENT_ENTER, symbol, err);
}

/* The frames below this depth wait for an exception to end. */
static size_t floor_of(const struct guest_stack *stack)
{
	size_t count = stack->interruptions.count;
	return count ? stack->interruptions.items[count - 1].depth : 0;
}

/* As after a tail call. */
static enum of_status replace_top(struct step *step, struct of_error *err)
{
	struct guest_stack *stack = step->stack;
	if (stack->frames.count == floor_of(stack))
		return push(step, 0, err);
	uint32_t return_address = stack->frames.items[stack->frames.count - 1].return_address;
	TRY(unwind_to(step, stack->frames.count - 1, err));
	return push(step, return_address, err);
}

static enum of_status call(struct step *step, struct of_error *err)
{
	step->is_call = true;
	if (step->stack->shown.count >= STACK_DEPTH_LIMIT)
		return replace_top(step, err);
	return push(step, step->stack->last.end, err);
}

static enum of_status return_to_caller(struct step *step, struct of_error *err)
{
	struct guest_stack *stack = step->stack;
	TRY(unwind_to(step, stack->frames.count - 1, err));
	size_t depth = stack->frames.count;
	if (depth > floor_of(stack) &&
	    stack->frames.items[depth - 1].symbol == step->block->place.symbol)
		return OF_OK;
	return replace_top(step, err);
}

/* After longjmp or a throw, or a return to a caller from before the thread was first seen. */
static enum of_status land_inside(struct step *step, struct of_error *err)
{
	struct guest_stack *stack = step->stack;
	for (size_t depth = stack->frames.count; depth > floor_of(stack) && stack->search_credit;
	     depth--, stack->search_credit--)
		if (stack->frames.items[depth - 1].symbol == step->block->place.symbol)
			return unwind_to(step, depth, err);
	return replace_top(step, err);
}

static enum of_status follow_branch(struct step *step, struct of_error *err)
{
	const struct guest_stack *stack = step->stack;
	const struct last_block *last = &stack->last;
	const struct translated_block *block = step->block;
	bool is_entry = block->place.is_entry, falls_through = block->address == last->end;
	bool is_same = block->place.symbol == last->symbol;
	if (last->ending == ENDS_IN_CALL && (is_entry || !(is_same || falls_through)))
		return call(step, err);
	if (last->ending != ENDS_IN_JUMP && stack->frames.count > floor_of(stack) &&
	    block->address == stack->frames.items[stack->frames.count - 1].return_address)
		return return_to_caller(step, err);
	if (is_same)
		return OF_OK;
	bool is_signal = step->is_resumed && last->ending == ENDS_PLAINLY && !falls_through;
	if (is_entry && is_signal)
		return call(step, err);
	step->is_call = is_entry;
	return is_entry || falls_through ? replace_top(step, err) : land_inside(step, err);
}

static enum of_status begin_exception(struct step *step, struct of_error *err)
{
	struct guest_stack *stack = step->stack;
	if (stack->shown.count < STACK_DEPTH_LIMIT) {
		struct interruption interruption = {stack->frames.count, stack->last};
		TRY(ARRAY_PUSH(stack->interruptions, interruption, err));
	}
	stack->last.end = 0;
	return call(step, err);
}

/* Carries on as if the exception with this index, and those inside it, had never been taken. */
static enum of_status resume(struct step *step, size_t index, struct of_error *err)
{
	struct guest_stack *stack = step->stack;
	stack->last = stack->interruptions.items[index].after;
	stack->interruptions.count = index;
	return unwind_to(step, stack->interruptions.items[index].depth, err);
}

static enum of_status return_to_user_mode(struct step *step, struct of_error *err)
{
	struct guest_stack *stack = step->stack;
	step->is_resumed = true;
	if (!stack->is_obsolete && stack->interruptions.count &&
	    stack->interruptions.items->after.zone == ZONE_USER)
		return resume(step, 0, err);
	stack->is_obsolete = false;
	stack->interruptions.count = 0;
	stack->last.symbol = NO_INDEX;
	return unwind_to(step, 0, err);
}

static bool resumes_kernel_code(const struct guest_stack *stack)
{
	/* The vectors use the same instruction to change mode on the way in. */
	return stack->last.ending == ENDS_EXCEPTION && stack->last.zone == ZONE_KERNEL &&
	       stack->interruptions.count &&
	       stack->interruptions.items[stack->interruptions.count - 1].after.zone != ZONE_USER;
}

static enum of_status take_step(struct step *step, struct of_error *err)
{
	struct guest_stack *stack = step->stack;
	enum zone from = stack->last.zone, to = step->block->place.zone;
	if (stack->last.symbol != NO_INDEX && from != to) {
		if (to == ZONE_VECTORS || from == ZONE_USER)
			return begin_exception(step, err);
		if (to == ZONE_USER)
			TRY(return_to_user_mode(step, err));
	}
	while (to == ZONE_KERNEL && resumes_kernel_code(stack))
		TRY(resume(step, stack->interruptions.count - 1, err));
	if (stack->last.symbol != NO_INDEX)
		return follow_branch(step, err);
	step->is_call = step->block->place.is_entry;
	return push(step, 0, err);
}

enum of_status guest_stack_step(struct guest_stack *stack, const struct translated_block *block,
				struct stack_output *output, bool *is_call, struct of_error *err)
{
	struct step step = {.stack = stack, .block = block, .output = output};
	stack->search_credit += SEARCH_CREDIT_PER_STEP;
	TRY(take_step(&step, err));
	*is_call = step.is_call;
	return OF_OK;
}

enum of_status guest_stack_enter_method(struct guest_stack *stack, uint32_t symbol,
					struct stack_output *output, uint32_t *shown,
					struct of_error *err)
{
	*shown = stack->shown.count;
	TRY(ARRAY_PUSH(stack->shown, ((struct shown_frame){symbol, NO_INDEX, false}), err));
	return tell(output, EVENT_ENTER, symbol, err);
}

enum of_status guest_stack_leave_method(struct guest_stack *stack, uint32_t shown,
					struct stack_output *output, struct of_error *err)
{
	return hide_from(stack, shown, output, err);
}

enum of_status guest_stack_close(struct guest_stack *stack, struct stack_output *output,
				 struct of_error *err)
{
	TRY(hide_from(stack, 0, output, err));
	guest_stack_deinit(stack);
	return OF_OK;
}
