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
	index_array module_run_numbers;
};

static void fold_deinit(struct fold *fold)
{
	free(fold->symbols.items);
	free(fold->module_run_numbers.items);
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
	uint32_t run_number = fold->profile->runs.count;
	TRY(ARRAY_EXTEND(fold->module_run_numbers, (size_t)module + 1, err));
	if (fold->module_run_numbers.items[module] == run_number)
		return OF_OK;
	fold->module_run_numbers.items[module] = run_number;
	return ARRAY_PUSH(fold->profile->runs.items[run_number - 1].modules, module, err);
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
		struct sighting sighting = {symbol, run_number - 1, event->time, event->process,
					    event->thread};
		TRY(ARRAY_PUSH(profile->sightings, sighting, err));
	}
	*seen = (struct last_seen){run_number, calls->count};
	TRY(ARRAY_PUSH(*calls, ((struct first_call){symbol, fold->phase}), err));
	return note_module(fold, profile->catalog.symbols.items[symbol].module, err);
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
		TRY(note_symbol(fold, event->symbol, event, err));
	}
	return fold->also ? sink_accept(fold->also, event, err) : OF_OK;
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
	TRY(traces_read(request, &profile->catalog, &fold.sink, err));
	ARRAY_EACH (run, profile->runs)
		first_calls_drop_replaced(&run->calls);
	const struct filter_options *filter = request->filter;
	if (profile->sightings.count == 0 && filter &&
	    (filter->include.count || filter->exclude.count))
		return FAIL(err, OF_E_INPUT, "%s: the filters leave nothing; widen them",
			    request->paths[0]);
	if (profile->sightings.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s%s: the recording is empty: no function ran; record again, naming "
			    "the program or library with --module",
			    request->path_count ? request->paths[0] : "no trace",
			    request->path_count > 1 ? " and the other traces" : "");
	return OF_OK;
}

void profile_deinit(struct profile *profile)
{
	ARRAY_EACH (run, profile->runs) {
		free(run->calls.items);
		free(run->modules.items);
	}
	free(profile->runs.items);
	free(profile->sightings.items);
	catalog_deinit(&profile->catalog);
}
