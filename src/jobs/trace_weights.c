#include "jobs/trace_weights.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "profile/counts.h"

/* Numbers a trace by its file, so that `a.trace` and `./a.trace` are one. */
static enum of_status identify(struct id_table *files, const char *path, uint32_t *id,
			       struct of_error *err)
{
	struct stat status;
	if (stat(path, &status) != 0)
		return id_table_add_text(files, path, id, err);
	uint64_t key[] = {0, status.st_dev, status.st_ino};
	return id_table_add(files, key, sizeof key, id, err);
}

enum of_status trace_weights_init(struct trace_weights *weights, const char *const *paths,
				  size_t count, const trace_setting_array *settings,
				  struct of_error *err)
{
	SCOPED(id_table) struct id_table files = {0};
	uint32_t id;
	for (size_t i = 0; i < count; i++)
		TRY(identify(&files, paths[i], &id, err));
	AUTO_FREE ARRAY(struct trace_weight) by_file = {0};
	ARRAY_EACH (setting, *settings) {
		uint32_t known = files.count;
		TRY(identify(&files, setting->path, &id, err));
		if (id == known)
			TRY(ARRAY_PUSH(weights->paths, setting->path, err));
		TRY(ARRAY_EXTEND(by_file, (size_t)id + 1, err));
		*(setting->is_weight ? &by_file.items[id].weight : &by_file.items[id].phase) =
			setting->number;
	}
	for (size_t i = 0; i < count; i++)
		TRY(ARRAY_PUSH(weights->paths, paths[i], err));
	ARRAY_EACH (path, weights->paths) {
		TRY(identify(&files, *path, &id, err));
		TRY(ARRAY_EXTEND(by_file, (size_t)id + 1, err));
		struct trace_weight trace = by_file.items[id];
		trace.weight += trace.weight == 0;
		TRY(ARRAY_PUSH(weights->traces, trace, err));
	}
	return OF_OK;
}

void trace_weights_deinit(struct trace_weights *weights)
{
	free(weights->paths.items);
	free(weights->traces.items);
}

static void weigh(const struct trace_weights *weights, struct run_header *header)
{
	header->weight = count_times(header->weight, weights->traces.items[header->operand].weight);
}

struct weigher {
	struct event_sink sink, *next;
	const struct trace_weights *weights;
};

static enum of_status pass_on(struct event_sink *sink, const struct event *event,
			      struct of_error *err)
{
	struct weigher *weigher = CONTAINER_OF(sink, struct weigher, sink);
	if (event->kind != EVENT_RUN)
		return sink_accept(weigher->next, event, err);
	struct run_header header = *event->run;
	weigh(weigher->weights, &header);
	return sink_accept(weigher->next, &(struct event){.kind = EVENT_RUN, .run = &header}, err);
}

enum of_status trace_weights_read(const struct trace_weights *weights, struct profile *profile,
				  const struct trace_request *request, struct event_sink *also,
				  struct of_error *err)
{
	if (!weights)
		return profile_read(profile, request, also, err);
	struct weigher weigher = {.sink.accept = pass_on, .next = also, .weights = weights};
	TRY(profile_read(profile, request, also ? &weigher.sink : NULL, err));
	ARRAY_EACH (run, profile->runs) {
		weigh(weights, &run->header);
		uint64_t later = weights->traces.items[run->header.operand].phase;
		ARRAY_EACH (call, run->calls)
			call->phase =
				call->phase + later < UINT32_MAX ? call->phase + later : UINT32_MAX;
	}
	return OF_OK;
}
