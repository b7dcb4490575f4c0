#include "trace/reader.h"

#include <inttypes.h>

struct trace_reading reading_for(const struct trace_request *request, struct catalog *catalog,
				 struct event_sink *sink)
{
	catalog->binder.binary = request->binary;
	catalog->binder.search = request->search;
	catalog->binder.warnings = request->warnings;
	return (struct trace_reading){.options = &request->readers,
				      .binary = request->binary,
				      .warnings = request->warnings,
				      .format_is_given = request->format != NULL,
				      .catalog = catalog,
				      .sink = sink};
}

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

enum of_status reading_use_binary(struct trace_reading *reading, const char *path,
				  const struct binary *binary, uint32_t *module,
				  struct of_error *err)
{
	struct catalog *catalog = reading->catalog;
	path = path ? path : binary->path;
	TRY(catalog_add_module(catalog, path, binary->build_id, module_flags_of_path(path), module,
			       err));
	/* Two builds without a build id must not be one module, and share addresses. */
	const struct binary *attached = catalog->modules.items[*module].binary;
	if (attached && attached != binary && !binary->build_id)
		path = binary->path;
	TRY(reading_use_module(reading, path, binary->build_id, module_flags_of_path(path), module,
			       err));
	return catalog_attach(catalog, *module, binary, err);
}

enum of_status reading_bind_module(struct trace_reading *reading, uint32_t module,
				   struct binding *binding, struct of_error *err)
{
	struct catalog *catalog = reading->catalog;
	TRY(binder_bind(&catalog->binder, &catalog->modules.items[module], EVIDENCE_NAMES, binding,
			err));
	const struct binary *file = binding->file.binary;
	if (!file || !file->build_id || catalog->modules.items[module].build_id)
		return OF_OK;
	return catalog_join_copies(catalog, module, file->build_id, err);
}

void reading_warn_of_cut_line(const struct trace_reading *reading, const struct input *input)
{
	warnings_add(reading->warnings,
		     "%s:%" PRIu64 ": the last line has no newline, so it may be cut short and is "
		     "left out; if it is whole, add the newline",
		     input->name, input->line_number);
}
