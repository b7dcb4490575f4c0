/* Finds the files that the modules of a trace name. */
#include <unistd.h>

#include "base/path.h"
#include "trace/read.h"

enum of_status trace_module_file(const struct trace_request *request, const char *module_path,
				 struct arena *arena, const char **path, struct of_error *err)
{
	const char *root = request->root ? request->root : "";
	bool needs_slash = *root && *module_path != '/';
	return arena_format(arena, path, err, "%s%s%s", root, needs_slash ? "/" : "", module_path);
}

/* An emulator trace names its kernel as the user did, and that file is not under the root. */
static const char *kernel_file(const struct trace_request *request, const struct catalog *catalog,
			       const char *module_path, const char *under_root)
{
	if (request->kernel &&
	    text_equals(path_file_name(request->kernel), path_file_name(module_path)))
		return request->kernel;
	ARRAY_EACH (module, catalog->modules)
		if (module->flags & MODULE_KERNEL && text_equals(module->path, module_path) &&
		    access(under_root, F_OK) != 0)
			return module_path;
	return NULL;
}

enum of_status trace_open_module(const struct trace_request *request, struct catalog *catalog,
				 const char *module_path, const struct binary **out,
				 struct of_error *err)
{
	SCOPED(arena) struct arena arena = {0};
	const char *path;
	TRY(trace_module_file(request, module_path, &arena, &path, err));
	struct binary_options options = {request->debug_file, request->root, request->warnings};
	const char *kernel = kernel_file(request, catalog, module_path, path);
	path = kernel ? kernel : path;
	enum of_status status = catalog_open_binary(catalog, path, &options, out, err);
	if (status != OF_E_INPUT || !options.debug_file)
		return status;
	/* Of several modules, the debug file fits one. */
	options.debug_file = NULL;
	if (catalog->modules.count > 1)
		return catalog_open_binary(catalog, path, &options, out, err);
	return catalog_open_binary(catalog, path, &options, out, NULL) == OF_OK ? OF_OK : status;
}

static enum of_status is_build(const struct trace_request *request, const struct module *module,
			       const char *build_id, bool *out, struct of_error *err)
{
	*out = text_equals(module->build_id, build_id);
	SCOPED(arena) struct arena arena = {0};
	const char *path;
	TRY(trace_module_file(request, module->path, &arena, &path, err));
	AUTO(binary) struct binary *file = NULL;
	if (!*out && path_is_regular_file(path) && binary_open_layout(path, &file, NULL) == OF_OK)
		*out = text_equals(file->build_id, build_id);
	return OF_OK;
}

enum of_status trace_check_debug_file(const struct trace_request *request,
				      const struct catalog *catalog, struct of_error *err)
{
	if (!request->debug_file || path_is_directory(request->debug_file))
		return OF_OK;
	AUTO(binary) struct binary *file = NULL;
	TRY(binary_open_layout(request->debug_file, &file, err));
	bool fits = !file->build_id;
	ARRAY_EACH (module, catalog->modules)
		if (!fits)
			TRY(is_build(request, module, file->build_id, &fits, err));
	if (fits)
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: not the debug file of any module of the traces, as none has its build id "
		    "%s; use the debug file of that very build, or name the binary with -b",
		    file->path, file->build_id);
}
