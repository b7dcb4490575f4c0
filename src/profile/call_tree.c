#include "profile/call_tree.h"

#include <stdlib.h>

#include "profile/counts.h"

static uint32_t first_copy(const struct call_tree *tree, uint32_t symbol)
{
	return tree->catalog->symbols.items[symbol].first_copy;
}

/* Moves *@node to its child for @symbol. */
static enum of_status descend(struct call_tree *tree, uint32_t *node, uint32_t symbol,
			      struct of_error *err)
{
	uint32_t parent = *node;
	symbol = first_copy(tree, symbol);
	*node = tree->nodes.items[parent].recent_child;
	if (tree->nodes.items[*node].symbol == symbol)
		return OF_OK;
	uint32_t key[] = {parent, symbol};
	TRY(id_table_add(&tree->ids, key, sizeof key, node, err));
	if (++*node == tree->nodes.count) {
		bool is_method = tree->catalog->symbols.items[symbol].function.kind == CODE_METHOD;
		struct call_node added = {
			.symbol = symbol,
			.parent = parent,
			.method = is_method ? *node : tree->nodes.items[parent].method,
		};
		TRY(ARRAY_PUSH(tree->nodes, added, err));
	}
	tree->nodes.items[parent].recent_child = *node;
	return OF_OK;
}

static uint32_t innermost_node(const struct call_tree *tree)
{
	const struct call_frame *top = call_stack_top(tree->stacks.current);
	return top ? top->mark : ROOT_NODE;
}

/* A method is charged for the interpreter's functions, which are above it on the stack. */
static enum of_status charge(struct call_tree *tree, uint32_t symbol, uint64_t amount,
			     uint64_t calls, struct of_error *err)
{
	uint32_t node = innermost_node(tree), method = tree->nodes.items[node].method;
	symbol = first_copy(tree, symbol);
	if (tree->nodes.items[method].symbol == symbol)
		node = method;
	else if (tree->nodes.items[node].symbol != symbol)
		TRY(descend(tree, &node, symbol, err));
	count_add(&tree->nodes.items[node].self, amount);
	count_add(&tree->nodes.items[node].calls, calls);
	return OF_OK;
}

static enum of_status add_call(struct call_tree *tree, const struct event *event,
			       struct of_error *err)
{
	bool costs_are_times = tree->source == RUN_HAS_CALLS;
	uint32_t running;
	uint64_t elapsed = call_stack_advance(tree->stacks.current, event, &running);
	if (costs_are_times && elapsed)
		TRY(charge(tree, running, elapsed, 0, err));
	if (event->kind == EVENT_EXIT)
		return call_stacks_leave(&tree->stacks, event->symbol, err);
	uint32_t node = innermost_node(tree);
	TRY(descend(tree, &node, event->symbol, err));
	count_add(&tree->nodes.items[node].calls, costs_are_times);
	return call_stacks_push(&tree->stacks, event, node, err);
}

static enum of_status add_stack(struct call_tree *tree, const struct event *event,
				struct of_error *err)
{
	uint32_t node = ROOT_NODE;
	for (size_t i = 0; i < event->depth; i++)
		TRY(descend(tree, &node, event->frames[i], err));
	count_add(&tree->nodes.items[node].self, event->amount);
	return OF_OK;
}

static void begin_run(struct call_tree *tree, const struct run_header *run)
{
	unsigned source = run->content & RUN_HAS_STACKS;
	if (run->content & RUN_HAS_CALLS)
		source = run->content & RUN_HAS_COSTS ? RUN_HAS_COSTS : RUN_HAS_CALLS;
	tree->source = run_tally_add(&tree->runs, run, source) ? source : 0;
	call_stacks_deinit(&tree->stacks);
}

static enum of_status accept(struct event_sink *sink, const struct event *event,
			     struct of_error *err)
{
	struct call_tree *tree = CONTAINER_OF(sink, struct call_tree, sink);
	bool is_call = event->kind == EVENT_ENTER || event->kind == EVENT_EXIT;
	if (event->kind == EVENT_RUN) {
		begin_run(tree, event->run);
	} else if (tree->source == RUN_HAS_STACKS) {
		if (event->kind == EVENT_STACK)
			TRY(add_stack(tree, event, err));
	} else if (tree->source && is_call) {
		TRY(call_stacks_select(&tree->stacks, event, err));
		TRY(add_call(tree, event, err));
	} else if (tree->source == RUN_HAS_COSTS && event->kind == EVENT_COST) {
		TRY(call_stacks_select(&tree->stacks, event, err));
		TRY(charge(tree, event->symbol, event->amount, event->calls, err));
	}
	return sink_accept(tree->also, event, err);
}

enum of_status call_tree_init(struct call_tree *tree, const struct catalog *catalog,
			      struct of_error *err)
{
	*tree = (struct call_tree){.sink.accept = accept, .catalog = catalog};
	return ARRAY_PUSH(tree->nodes, ((struct call_node){.symbol = NO_INDEX}), err);
}

void call_tree_deinit(struct call_tree *tree)
{
	free(tree->nodes.items);
	id_table_deinit(&tree->ids);
	call_stacks_deinit(&tree->stacks);
}
