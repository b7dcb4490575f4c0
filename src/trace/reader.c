#include "trace/reader.h"

enum of_status reading_open(struct trace_reading *reading, size_t file, struct input **out,
			    struct of_error *err)
{
	*out = TAKE(reading->files[file].kept_open);
	return *out ? OF_OK : input_open(reading->files[file].path, out, err);
}

enum of_status reading_begin_run(struct trace_reading *reading, struct run_header header,
				 struct of_error *err)
{
	header.source = reading->source;
	header.operand = reading->operand;
	if (!header.label)
		header.label = reading->source;
	if (!header.weight)
		header.weight = 1;
	return sink_accept(reading->sink, &(struct event){.kind = EVENT_RUN, .run = &header}, err);
}

enum of_status reading_use_module(struct trace_reading *reading, const char *path,
				  const char *build_id, unsigned flags, uint32_t *module,
				  struct of_error *err)
{
	TRY(catalog_add_module(reading->catalog, path, build_id, flags, module, err));
	struct event event = {.kind = EVENT_MODULE, .module = *module};
	return sink_accept(reading->sink, &event, err);
}

enum of_status reading_use_unnamed_module(struct trace_reading *reading, uint32_t *module,
					  struct of_error *err)
{
	return reading_use_module(reading, "(unknown)", NULL, MODULE_UNNAMED, module, err);
}
