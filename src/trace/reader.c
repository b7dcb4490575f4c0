#include "trace/reader.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/path.h"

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
	return reading_use_module(reading, UNNAMED_OBJECT, NULL, MODULE_UNNAMED, module, err);
}

enum of_status reading_use_binary(struct trace_reading *reading, const char *path,
				  const struct binary *binary, uint32_t *module,
				  struct of_error *err)
{
	struct catalog *catalog = reading->catalog;
	path = path ? path : binary->path;
	TRY(catalog_add_module(catalog, path, binary->build_id, module_flags_of_path(path), module,
			       err));
	/* Two builds without a build id must not become one module, or they would share addresses.
	 */
	const struct binary *attached = catalog->modules.items[*module].binary;
	if (attached && attached != binary && !binary->build_id)
		path = binary->path;
	TRY(reading_use_module(reading, path, binary->build_id, module_flags_of_path(path), module,
			       err));
	return catalog_attach(catalog, *module, binary, err);
}

enum of_status reading_try_module(struct trace_reading *reading, const char *path,
				  const struct binary **out, struct of_error *err)
{
	*out = NULL;
	SCOPED(arena) struct arena arena = {0};
	const char *file;
	TRY(trace_module_file(reading->request, path, &arena, &file, err));
	/* The path comes from the trace, and opening a pipe or a device could wait for ever. */
	struct stat status;
	if (text_equals(file, "-") || stat(file, &status) != 0 || !S_ISREG(status.st_mode) ||
	    !status.st_size)
		return OF_OK;
	struct binary_options options = {.debug_file = reading->request->debug_file,
					 .root = reading->request->root};
	return catalog_try_binary(reading->catalog, file, &options, out, err);
}

static struct build describe_build(const struct binary *binary, const char *build_id, bool is_named)
{
	bool comparable = binary && build_id && binary->build_id;
	bool same = comparable && text_equals(binary->build_id, build_id);
	return (struct build){.binary = binary,
			      .is_named = is_named || same,
			      .has_same_id = same,
			      .has_other_id = comparable && !same};
}

enum of_status reading_bind_module(struct trace_reading *reading, uint32_t index,
				   struct binding *binding, struct of_error *err)
{
	const char *pattern = reading->request->module_pattern;
	struct module module = reading->catalog->modules.items[index];
	const struct binary *given = reading->binary, *logged = NULL;
	if (!(module.flags & (MODULE_UNNAMED | MODULE_NO_FILE)))
		TRY(reading_try_module(reading, module.path, &logged, err));
	if (logged && logged->build_id && !module.build_id)
		TRY(catalog_join_copies(reading->catalog, index, logged->build_id, err));
	bool is_named =
		module.flags & MODULE_UNNAMED ||
		(given && text_equals(path_file_name(given->path), path_file_name(module.path))) ||
		(pattern && path_matches(pattern, module.path));
	struct build user = describe_build(given, module.build_id, is_named);
	user.is_chosen = given && user.is_named;
	binding->builds[!user.is_named] = user;
	binding->builds[user.is_named] = describe_build(logged, module.build_id, true);
	return OF_OK;
}

void reading_warn_of_cut_line(const struct trace_reading *reading, const struct input *input)
{
	warnings_add(reading->warnings,
		     "%s:%" PRIu64 ": the last line has no newline, so it may be cut short and is "
		     "left out; if it is whole, add the newline",
		     input->name, input->line_number);
}
