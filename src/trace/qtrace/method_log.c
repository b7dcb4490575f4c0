#include "trace/qtrace/method_log.h"

#include "trace/filter_rules.h"

static enum of_status read_log(struct trace_reading *reading, struct filter_rules *rules,
			       struct method_log_sink *sink, struct of_error *err)
{
	struct qtrace_directory directory = {.path = reading->source,
					     .warnings = reading->warnings};
	TRY(blocks_read(&directory, NULL, err));
	SCOPED(guest_system) struct guest_system system = {0};
	TRY(guest_system_init(&system, reading, &directory, err));
	SCOPED(method_stream) struct method_stream methods = {0};
	TRY(method_stream_open(&methods, &directory, err));
	if (methods.stream.has_ended)
		warnings_add(directory.warnings,
			     "%s: the trace has no method records; without --format qtools, the "
			     "calls of machine code are listed",
			     directory.path);
	while (!methods.stream.has_ended) {
		struct method_log_entry entry = {.record = methods.next,
						 .version = directory.version};
		struct guest_thread *thread;
		TRY(method_stream_apply(&methods, &system, &thread, err));
		entry.thread = thread;
		if (filter_keeps_thread(rules, thread->process, thread->id))
			sink->accept(sink, &entry);
	}
	return OF_OK;
}

enum of_status method_log_read(const struct trace_request *request, struct catalog *catalog,
			       struct method_log_sink *sink, struct of_error *err)
{
	for (size_t i = 0; i < request->path_count; i++)
		if (!qtrace_is_directory(request->paths[i]))
			return FAIL(
				err, OF_E_INPUT,
				"%s: not the directory of an emulator trace, and only that has "
				"method records; name the directory, or leave out --format qtools",
				request->paths[i]);
	SCOPED(filter_rules) struct filter_rules rules = {0};
	if (request->filter)
		TRY(filter_rules_init(&rules, request->filter, err));
	for (size_t i = 0; i < request->path_count; i++) {
		struct trace_reading reading = reading_for(request, catalog, NULL);
		reading.source = request->paths[i];
		TRY(read_log(&reading, &rules, sink, err));
	}
	return OF_OK;
}
