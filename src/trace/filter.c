#include "trace/filter.h"

#include <stdlib.h>

#include "trace/call_stacks.h"

/* What becomes of a symbol. */
struct fate {
	uint32_t symbol; /* what stands for it, or NO_INDEX if it is dropped */
	bool is_lump;
	bool is_known;
};

struct filter {
	struct event_sink sink;
	struct event_sink *next;
	struct catalog *catalog;
	const struct filter_options *options;
	struct filter_rules rules;
	bool changes_symbols;
	ARRAY(struct fate) fates; /* by symbol */

	bool knows_thread, keeps_thread;
	uint64_t process, thread;
	struct fate thread_lump;

	bool makes_costs;
	struct call_stacks stacks; /* a frame's mark is the innermost symbol that was passed on */
	index_array frames;
};

static enum of_status add_lump(struct filter *filter, const struct filter_rule *rule,
			       uint32_t *symbol, struct of_error *err)
{
	unsigned flags = MODULE_NO_FILE | (rule->selects == SELECTS_MODULE_FLAG ? rule->number : 0);
	const char *kind = rule->selects == SELECTS_THREAD    ? "thread "
			   : rule->selects == SELECTS_PROCESS ? "process "
							      : "";
	SCOPED(arena) struct arena arena = {0};
	const char *name, *path;
	TRY(arena_format(&arena, &name, err, "%s%s", kind, rule->word));
	TRY(arena_format(&arena, &path, err, "(%s)", name));
	uint32_t module;
	TRY(catalog_add_module(filter->catalog, path, NULL, flags, &module, err));
	/* Being of no known kind, it is never ordered or counted as a function. */
	struct function lump = function_named(&name, CODE_UNKNOWN);
	return catalog_add_symbol(filter->catalog, module, &lump, symbol, err);
}

static enum of_status decide_fate(struct filter *filter, uint32_t symbol, struct fate *fate,
				  struct of_error *err)
{
	const struct catalog *catalog = filter->catalog;
	const struct filter_rule *lump =
		filter_lump_of_function(&filter->rules, catalog_module_of(catalog, symbol),
					&catalog->symbols.items[symbol].function);
	*fate = (struct fate){.symbol = symbol, .is_lump = lump != NULL, .is_known = true};
	if (lump)
		TRY(add_lump(filter, lump, &fate->symbol, err));
	if (!filter_keeps_function(&filter->rules, catalog_module_of(catalog, fate->symbol),
				   &catalog->symbols.items[fate->symbol].function, NULL) ||
	    !module_matches(catalog_module_of(catalog, symbol), filter->options->only_module))
		fate->symbol = NO_INDEX;
	return OF_OK;
}

static enum of_status find_fate(struct filter *filter, uint32_t symbol, struct fate *fate,
				struct of_error *err)
{
	TRY(ARRAY_EXTEND(filter->fates, (size_t)symbol + 1, err));
	if (!filter->fates.items[symbol].is_known)
		TRY(decide_fate(filter, symbol, &filter->fates.items[symbol], err));
	*fate = filter->fates.items[symbol];
	if (fate->symbol != NO_INDEX && filter->thread_lump.is_lump)
		*fate = filter->thread_lump;
	return OF_OK;
}

/* Whether a frame is passed on, inside the one for @outer. Calls within a lump are not. */
static bool makes_frame(struct fate fate, uint32_t outer)
{
	return fate.symbol != NO_INDEX && !(fate.is_lump && fate.symbol == outer);
}

static enum of_status pass_as(struct filter *filter, const struct event *event, uint32_t symbol,
			      struct of_error *err)
{
	struct event changed = *event;
	changed.symbol = symbol;
	return symbol == NO_INDEX ? OF_OK : sink_accept(filter->next, &changed, err);
}

static enum of_status pass_cost(struct filter *filter, const struct event *event, uint32_t symbol,
				uint64_t amount, uint64_t calls, struct of_error *err)
{
	struct event cost = *event;
	cost.kind = EVENT_COST;
	cost.amount = amount;
	cost.calls = calls;
	struct fate fate;
	TRY(find_fate(filter, symbol, &fate, err));
	return pass_as(filter, &cost, fate.symbol, err);
}

static uint32_t innermost_passed(const struct filter *filter)
{
	const struct call_frame *top = call_stack_top(filter->stacks.current);
	return top ? top->mark : NO_INDEX;
}

static enum of_status pass_entry(struct filter *filter, const struct event *event,
				 struct of_error *err)
{
	struct fate fate;
	TRY(find_fate(filter, event->symbol, &fate, err));
	uint32_t outer = innermost_passed(filter);
	bool passes = makes_frame(fate, outer);
	TRY(call_stacks_push(&filter->stacks, event, passes ? fate.symbol : outer, err));
	if (passes)
		TRY(pass_as(filter, event, fate.symbol, err));
	return filter->makes_costs ? pass_cost(filter, event, event->symbol, 0, 1, err) : OF_OK;
}

static enum of_status pass_exit(struct filter *filter, const struct event *event,
				struct of_error *err)
{
	struct fate fate;
	size_t count;
	TRY(call_stacks_match(&filter->stacks, event->symbol, &count, err));
	if (count == 0) {
		TRY(find_fate(filter, event->symbol, &fate, err));
		return fate.is_lump ? OF_OK : pass_as(filter, event, fate.symbol, err);
	}
	for (; count; count--) {
		TRY(find_fate(filter, call_stacks_pop(&filter->stacks).symbol, &fate, err));
		if (makes_frame(fate, innermost_passed(filter)))
			TRY(pass_as(filter, event, fate.symbol, err));
	}
	return OF_OK;
}

static enum of_status pass_call(struct filter *filter, const struct event *event,
				struct of_error *err)
{
	TRY(call_stacks_select(&filter->stacks, event, err));
	uint32_t running;
	uint64_t elapsed = call_stack_advance(filter->stacks.current, event, &running);
	if (filter->makes_costs && elapsed)
		TRY(pass_cost(filter, event, running, elapsed, 0, err));
	return event->kind == EVENT_ENTER ? pass_entry(filter, event, err)
					  : pass_exit(filter, event, err);
}

static enum of_status pass_stack(struct filter *filter, const struct event *event,
				 struct of_error *err)
{
	bool keeps_amount = !filter->rules.includes_functions && !filter->options->only_module;
	uint32_t outer = NO_INDEX;
	filter->frames.count = 0;
	for (size_t i = 0; i < event->depth; i++) {
		struct fate fate;
		TRY(find_fate(filter, event->frames[i], &fate, err));
		keeps_amount = fate.symbol != NO_INDEX;
		if (!makes_frame(fate, outer))
			continue;
		outer = fate.symbol;
		TRY(ARRAY_PUSH(filter->frames, outer, err));
	}
	struct event changed = *event;
	changed.frames = filter->frames.items;
	changed.depth = filter->frames.count;
	changed.amount = keeps_amount ? event->amount : 0;
	return changed.depth || changed.amount ? sink_accept(filter->next, &changed, err) : OF_OK;
}

static enum of_status pass_edge(struct filter *filter, const struct event *event,
				struct of_error *err)
{
	struct fate caller, callee;
	TRY(find_fate(filter, event->caller, &caller, err));
	TRY(find_fate(filter, event->symbol, &callee, err));
	if (caller.symbol == NO_INDEX || !makes_frame(callee, caller.symbol))
		return OF_OK;
	struct event changed = *event;
	changed.caller = caller.symbol;
	return pass_as(filter, &changed, callee.symbol, err);
}

/* Without its entry and exit, a dropped function's time would look like its caller's. */
static enum of_status begin_run(struct filter *filter, const struct event *event,
				struct of_error *err)
{
	struct run_header header = *event->run;
	filter->makes_costs = filter->changes_symbols && header.content & RUN_HAS_CALLS &&
			      !(header.content & RUN_HAS_COSTS);
	if (filter->makes_costs) {
		header.content |= RUN_HAS_COSTS;
		header.cost_unit = header.time_unit;
	}
	call_stacks_deinit(&filter->stacks);
	return sink_accept(filter->next, &(struct event){.kind = EVENT_RUN, .run = &header}, err);
}

static enum of_status meet_thread(struct filter *filter, const struct event *event,
				  struct of_error *err)
{
	filter->knows_thread = true;
	filter->process = event->process;
	filter->thread = event->thread;
	filter->keeps_thread = filter_keeps_thread(&filter->rules, event->process, event->thread);
	const struct filter_rule *lump =
		filter_lump_of_thread(&filter->rules, event->process, event->thread);
	filter->thread_lump.is_lump = lump != NULL;
	return lump ? add_lump(filter, lump, &filter->thread_lump.symbol, err) : OF_OK;
}

static enum of_status accept(struct event_sink *sink, const struct event *event,
			     struct of_error *err)
{
	struct filter *filter = CONTAINER_OF(sink, struct filter, sink);
	if (event->kind == EVENT_RUN)
		return begin_run(filter, event, err);
	if (event->kind == EVENT_PHASE || event_is_about_module(event->kind))
		return sink_accept(filter->next, event, err);
	if (!filter->knows_thread || event->thread != filter->thread ||
	    event->process != filter->process)
		TRY(meet_thread(filter, event, err));
	if (!filter->keeps_thread)
		return OF_OK;
	if (!filter->changes_symbols)
		return sink_accept(filter->next, event, err);
	if (event->kind == EVENT_ENTER || event->kind == EVENT_EXIT)
		return pass_call(filter, event, err);
	if (event->kind == EVENT_STACK)
		return pass_stack(filter, event, err);
	if (event->kind == EVENT_EDGE)
		return pass_edge(filter, event, err);
	struct fate fate;
	TRY(find_fate(filter, event->symbol, &fate, err));
	if (fate.is_lump && event_is_detail(event->kind))
		return OF_OK;
	return pass_as(filter, event, fate.symbol, err);
}

enum of_status filter_insert(const struct filter_options *options, struct catalog *catalog,
			     struct event_sink **sink, struct filter **out, struct of_error *err)
{
	if (!options || !(options->include.count || options->exclude.count || options->lump.count ||
			  options->only_module))
		return OF_OK;
	AUTO(filter) struct filter *filter = NULL;
	TRY(ALLOCATE(filter, 1, err));
	*filter = (struct filter){
		.sink.accept = accept, .next = *sink, .catalog = catalog, .options = options};
	TRY(filter_rules_init(&filter->rules, options, err));
	filter->changes_symbols =
		!options->threads_only &&
		(filter->rules.selects_functions || options->lump.count || options->only_module);
	*sink = &filter->sink;
	*out = TAKE(filter);
	return OF_OK;
}

void filter_free(struct filter *filter)
{
	if (!filter)
		return;
	filter_rules_deinit(&filter->rules);
	call_stacks_deinit(&filter->stacks);
	free(filter->fates.items);
	free(filter->frames.items);
	free(filter);
}

void filter_warn_of_unused_words(const struct filter *filter, const struct warnings *warnings)
{
	if (!filter)
		return;
	filter_rules_warn_of_unused(&filter->rules, true, warnings);
	if (filter->changes_symbols)
		filter_rules_warn_of_unused(&filter->rules, false, warnings);
}
