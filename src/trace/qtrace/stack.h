/*
 * One thread's call stack. The trace has no record of a call in machine code, so each is inferred
 * from how one block ended and where the next began. doc/reference/qtrace.md gives the rules.
 */
#ifndef TRACE_QTRACE_STACK_H
#define TRACE_QTRACE_STACK_H

#include "trace/event.h"
#include "trace/qtrace/blocks.h"
#include "trace/qtrace/instruction.h"

/* More frames than fit in a thread's memory. Past this, a call takes its caller's place. */
#define STACK_DEPTH_LIMIT (1 << 20)

/* Where entries and exits go. The owner keeps the time and the thread of `event` up to date. */
struct stack_output {
	struct event_sink *sink;
	struct event event;
};

struct last_block {
	uint32_t symbol; /* NO_INDEX if there was none */
	uint32_t end;
	uint8_t ending, zone;
};

struct machine_frame {
	uint32_t symbol;
	uint32_t return_address;
	uint32_t shown; /* its index there, or NO_INDEX */
};

/* Methods and machine code need not nest, so the sink is shown a stack of both that does. */
struct shown_frame {
	uint32_t symbol;
	uint32_t machine_frame; /* NO_INDEX for a method */
	bool has_returned;	/* its exit waits for the methods above it */
};

struct interruption {
	uint32_t depth;
	struct last_block after;
};

/* Set last.symbol to NO_INDEX in a zeroed one. */
struct guest_stack {
	struct last_block last;
	bool is_obsolete; /* by exec: none of it survives the return to user mode */
	ARRAY(struct machine_frame) frames;
	ARRAY(struct shown_frame) shown;
	ARRAY(struct interruption) interruptions;
	uint64_t search_credit; /* keeps searches that fail from taking quadratic time */
};

void guest_stack_deinit(struct guest_stack *stack);

/* Whether @block surely continues the innermost frame, so that it needs no guest_stack_step(). */
static inline bool guest_stack_continues(const struct guest_stack *stack,
					 const struct translated_block *block)
{
	return block->place.symbol == stack->last.symbol && stack->last.ending < ENDS_IN_CALL;
}

/* Makes @block's function the innermost. The caller then sets `last`. */
enum of_status guest_stack_step(struct guest_stack *stack, const struct translated_block *block,
				struct stack_output *output, bool *is_call, struct of_error *err);

/* *@shown is what to give guest_stack_leave_method(). */
enum of_status guest_stack_enter_method(struct guest_stack *stack, uint32_t symbol,
					struct stack_output *output, uint32_t *shown,
					struct of_error *err);
enum of_status guest_stack_leave_method(struct guest_stack *stack, uint32_t shown,
					struct stack_output *output, struct of_error *err);

/* Leaves every frame. */
enum of_status guest_stack_close(struct guest_stack *stack, struct stack_output *output,
				 struct of_error *err);

#endif
