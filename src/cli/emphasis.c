#include "cli/emphasis.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/text.h"
#include "profile/counts.h"

#define LARGEST_NUMBER 1000000000

static text_array weights, phases;

const struct option_spec emphasis_options[] = {
	{"weight", 0, "N:TRACE", "count TRACE N times; may be repeated", .list = &weights},
	{"phase", 0, "N:TRACE",
	 "put what only TRACE calls behind the earlier phases, of which start-up is 0; may be "
	 "repeated",
	 .list = &phases},
	{0},
};

struct setting {
	const char *path;
	uint64_t number;
	bool is_weight;
};

typedef ARRAY(struct setting) setting_array;

static enum of_status parse_settings(const text_array *values, bool is_weight,
				     setting_array *settings, struct of_error *err)
{
	const char *name = is_weight ? "weight" : "phase";
	ARRAY_EACH (value, *values) {
		struct setting setting = {*value, 0, is_weight};
		if (!scan_decimal(&setting.path, &setting.number) || *setting.path++ != ':' ||
		    !*setting.path || setting.number < is_weight || setting.number > LARGEST_NUMBER)
			return FAIL(
				err, OF_E_USAGE,
				"--%s takes a whole number from %d to %d, a colon and a trace, as "
				"in 2:start.trace; not '%s'",
				name, is_weight, LARGEST_NUMBER, *value);
		TRY(ARRAY_PUSH(*settings, setting, err));
	}
	return OF_OK;
}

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

/* Lists every path, and gives each what the settings say of its file. */
static enum of_status list_traces(struct emphasis *emphasis, const struct invocation *call,
				  const setting_array *settings, struct of_error *err)
{
	SCOPED(id_table) struct id_table files = {0};
	uint32_t id;
	for (size_t i = 0; i < call->operand_count; i++)
		TRY(identify(&files, call->operands[i], &id, err));
	AUTO_FREE ARRAY(struct trace_emphasis) by_file = {0};
	ARRAY_EACH (setting, *settings) {
		uint32_t known = files.count;
		TRY(identify(&files, setting->path, &id, err));
		if (id == known)
			TRY(ARRAY_PUSH(emphasis->paths, setting->path, err));
		TRY(ARRAY_EXTEND(by_file, (size_t)id + 1, err));
		*(setting->is_weight ? &by_file.items[id].weight : &by_file.items[id].phase) =
			setting->number;
	}
	for (size_t i = 0; i < call->operand_count; i++)
		TRY(ARRAY_PUSH(emphasis->paths, call->operands[i], err));
	ARRAY_EACH (path, emphasis->paths) {
		TRY(identify(&files, *path, &id, err));
		TRY(ARRAY_EXTEND(by_file, (size_t)id + 1, err));
		struct trace_emphasis trace = by_file.items[id];
		trace.weight += trace.weight == 0;
		TRY(ARRAY_PUSH(emphasis->traces, trace, err));
	}
	return OF_OK;
}

enum of_status emphasis_init(struct emphasis *emphasis, const struct invocation *call,
			     struct of_error *err)
{
	AUTO_FREE setting_array settings = {0};
	TRY(parse_settings(&weights, true, &settings, err));
	TRY(parse_settings(&phases, false, &settings, err));
	TRY(list_traces(emphasis, call, &settings, err));
	size_t count = emphasis->paths.count;
	TRY(ARRAY_PUSH(emphasis->paths, NULL, err));
	emphasis->call = (struct invocation){
		.operands = emphasis->paths.items, .operand_count = count, .before_dashes = count};
	return OF_OK;
}

void emphasis_deinit(struct emphasis *emphasis)
{
	free(emphasis->paths.items);
	free(emphasis->traces.items);
}

static void weigh(const struct emphasis *emphasis, struct run_header *header)
{
	header->weight =
		count_times(header->weight, emphasis->traces.items[header->operand].weight);
}

static enum of_status pass_on(struct event_sink *sink, const struct event *event,
			      struct of_error *err)
{
	struct emphasis *emphasis = CONTAINER_OF(sink, struct emphasis, sink);
	if (event->kind != EVENT_RUN)
		return sink_accept(emphasis->also, event, err);
	struct run_header header = *event->run;
	weigh(emphasis, &header);
	return sink_accept(emphasis->also, &(struct event){.kind = EVENT_RUN, .run = &header}, err);
}

enum of_status emphasis_read(struct emphasis *emphasis, struct profile *profile,
			     const struct trace_request *request, struct event_sink *also,
			     struct of_error *err)
{
	emphasis->sink.accept = pass_on;
	emphasis->also = also;
	TRY(profile_read(profile, request, also ? &emphasis->sink : NULL, err));
	ARRAY_EACH (run, profile->runs) {
		weigh(emphasis, &run->header);
		uint64_t later = emphasis->traces.items[run->header.operand].phase;
		ARRAY_EACH (call, run->calls)
			call->phase =
				call->phase + later < UINT32_MAX ? call->phase + later : UINT32_MAX;
	}
	return OF_OK;
}
