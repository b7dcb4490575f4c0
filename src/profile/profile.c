#include "profile/profile.h"

#include <stdlib.h>

#include "trace/filter_rules.h"

struct last_seen {
	uint32_t run_number; /* counted from 1, so 0 is never */
	uint32_t position;   /* in that run's calls */
};

struct fold {
	struct event_sink sink;
	struct event_sink *also;
	struct profile *profile;
	uint32_t phase;
	ARRAY(struct last_seen) symbols;
};

static void fold_deinit(struct fold *fold)
{
	free(fold->symbols.items);
}

static enum of_status begin_run(struct fold *fold, const struct run_header *header,
				struct of_error *err)
{
	struct arena *arena = &fold->profile->catalog.arena;
	struct profile_run run = {.header = *header};
	TRY(arena_string(arena, header->label, &run.header.label, err));
	TRY(arena_string(arena, header->source, &run.header.source, err));
	fold->phase = 0;
	return ARRAY_PUSH(fold->profile->runs, run, err);
}

static enum of_status note_module(struct fold *fold, uint32_t module, struct of_error *err)
{
	struct profile *profile = fold->profile;
	TRY(ARRAY_EXTEND(profile->module_uses, (size_t)module + 1, err));
	if (profile->module_uses.items[module].latest_run == profile->runs.count)
		return OF_OK;
	profile->module_uses.items[module].latest_run = profile->runs.count;
	return ARRAY_PUSH(profile->runs.items[profile->runs.count - 1].modules, module, err);
}

static enum of_status note_symbol(struct fold *fold, uint32_t symbol, const struct event *event,
				  struct of_error *err)
{
	struct profile *profile = fold->profile;
	uint32_t run_number = profile->runs.count;
	first_call_array *calls = &profile->runs.items[run_number - 1].calls;
	TRY(ARRAY_EXTEND(fold->symbols, (size_t)symbol + 1, err));
	struct last_seen *seen = &fold->symbols.items[symbol];
	if (seen->run_number == run_number) {
		if (fold->phase >= calls->items[seen->position].phase)
			return OF_OK;
		/* Another process is in an earlier phase, and its call is the one to order by. */
		calls->items[seen->position].id = NO_INDEX;
	}
	if (seen->run_number == 0) {
		struct earliest_call earliest = {symbol, run_number - 1, event->time,
						 event->process, event->thread};
		TRY(ARRAY_PUSH(profile->earliest_calls, earliest, err));
	}
	*seen = (struct last_seen){run_number, calls->count};
	TRY(ARRAY_PUSH(*calls, ((struct first_call){symbol, fold->phase}), err));
	const struct symbol *called = &profile->catalog.symbols.items[symbol];
	TRY(note_module(fold, called->module, err));
	struct module_use *use = &profile->module_uses.items[called->module];
	use->has_calls = true;
	use->has_named_calls |= called->function.kind != CODE_UNKNOWN;
	return OF_OK;
}

/* A detail adds no call, so that results are the same with and without it. */
static enum of_status note_detail(struct profile *profile, const struct event *event,
				  struct of_error *err)
{
	struct run_detail detail = {.kind = event->kind,
				    .module = event->module,
				    .symbol = NO_INDEX,
				    .watched = event->watched,
				    .address = event->address,
				    .size = event->size};
	if (!event_is_about_module(event->kind)) {
		detail.symbol = event->symbol;
		detail.module = profile->catalog.symbols.items[event->symbol].module;
		detail.block_id = event->amount;
	}
	return ARRAY_PUSH(profile->runs.items[profile->runs.count - 1].details, detail, err);
}

static enum of_status accept(struct event_sink *sink, const struct event *event,
			     struct of_error *err)
{
	struct fold *fold = CONTAINER_OF(sink, struct fold, sink);
	switch (event->kind) {
	case EVENT_RUN:
		TRY(begin_run(fold, event->run, err));
		break;
	case EVENT_MODULE:
		TRY(note_module(fold, event->module, err));
		break;
	case EVENT_PHASE:
		fold->phase = event->amount < UINT32_MAX ? event->amount : UINT32_MAX;
		break;
	case EVENT_STACK:
		for (size_t i = 0; i < event->depth; i++)
			TRY(note_symbol(fold, event->frames[i], event, err));
		break;
	case EVENT_EDGE:
		TRY(note_symbol(fold, event->caller, event, err));
		TRY(note_symbol(fold, event->symbol, event, err));
		break;
	default:
		TRY(event_is_detail(event->kind) ? note_detail(fold->profile, event, err)
						 : note_symbol(fold, event->symbol, event, err));
	}
	return sink_accept(fold->also, event, err);
}

void first_calls_drop_replaced(first_call_array *calls)
{
	size_t kept = 0;
	ARRAY_EACH (call, *calls)
		if (call->id != NO_INDEX)
			calls->items[kept++] = *call;
	calls->count = kept;
}

enum of_status profile_read(struct profile *profile, const struct trace_request *request,
			    struct event_sink *also, struct of_error *err)
{
	SCOPED(fold) struct fold fold = {.sink.accept = accept, .also = also, .profile = profile};
	profile->source = request->path_count ? request->paths[0] : "no trace";
	profile->warnings = request->warnings;
	TRY(traces_read(request, &profile->catalog, &fold.sink, err));
	TRY(ARRAY_EXTEND(profile->module_uses, profile->catalog.modules.count, err));
	ARRAY_EACH (run, profile->runs)
		first_calls_drop_replaced(&run->calls);
	const struct filter_options *filter = request->filter;
	if (profile->earliest_calls.count == 0 && filter &&
	    (filter->include.count || filter->exclude.count))
		return FAIL(err, OF_E_INPUT, "%s: the filters leave nothing; widen them",
			    profile->source);
	if (profile->earliest_calls.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s%s: the recording is empty: no function ran; record again, naming "
			    "the program or library with --module",
			    profile->source,
			    request->path_count > 1 ? " and the other traces" : "");
	return OF_OK;
}

void profile_deinit(struct profile *profile)
{
	ARRAY_EACH (run, profile->runs) {
		free(run->calls.items);
		free(run->modules.items);
		free(run->details.items);
	}
	free(profile->runs.items);
	free(profile->earliest_calls.items);
	free(profile->module_uses.items);
	catalog_deinit(&profile->catalog);
}
