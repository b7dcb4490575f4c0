#include "analysis/function_list.h"

#include <stdlib.h>

#include "base/path.h"

static enum of_status list_one_module(const struct profile *profile,
				      const struct module_profile *view, function_list *list,
				      struct of_error *err)
{
	AUTO_FREE bool *listed = NULL;
	TRY(ALLOCATE(listed, view->binary->functions.count, err));
	ARRAY_EACH (earliest, profile->earliest_calls) {
		size_t count;
		const uint32_t *functions =
			module_profile_functions(view, earliest->symbol, &count);
		for (size_t i = 0; i < count; i++) {
			struct listed_function row = {
				.function = &view->binary->functions.items[functions[i]],
				.module = catalog_module_of(&profile->catalog, earliest->symbol),
				.binary = view->binary_is_from_traces ? NULL : view->binary,
				.earliest = earliest,
			};
			if (!listed[functions[i]])
				TRY(ARRAY_PUSH(*list, row, err));
			listed[functions[i]] = true;
		}
	}
	return OF_OK;
}

/* Two builds of one file are two modules, but a function that both have is listed once. */
static enum of_status list_all_modules(const struct profile *profile, function_list *list,
				       struct of_error *err)
{
	SCOPED(id_table) struct id_table names = {0};
	AUTO_FREE ARRAY(struct earliest_call) first_by_name = {0};
	AUTO_FREE text_buffer key = {0};
	const struct symbol *symbols = profile->catalog.symbols.items;
	ARRAY_EACH (earliest, profile->earliest_calls) {
		const struct symbol *symbol = &symbols[earliest->symbol];
		const struct module *module =
			catalog_module_of(&profile->catalog, earliest->symbol);
		const char *file_name = path_file_name(module->path);
		key.count = 0;
		TRY(text_append(&key, file_name, strlen(file_name) + 1, err));
		TRY(text_append_string(&key, symbol->function.name, err));
		uint32_t id;
		TRY(id_table_add(&names, key.items, key.count, &id, err));
		if (id >= first_by_name.count)
			TRY(ARRAY_PUSH(first_by_name, *earliest, err));
		const struct earliest_call *first = &first_by_name.items[id];
		if (first->run != earliest->run && symbols[first->symbol].module != symbol->module)
			continue;
		struct listed_function row = {.function = &symbol->function,
					      .module = module,
					      .binary = module->binary,
					      .earliest = earliest};
		TRY(ARRAY_PUSH(*list, row, err));
	}
	return OF_OK;
}

enum of_status function_list_make(const struct profile *profile, const struct module_profile *view,
				  function_list *list, struct of_error *err)
{
	return view ? list_one_module(profile, view, list, err)
		    : list_all_modules(profile, list, err);
}

/* The binary and the positions of one module, once a row has needed them. */
struct module_sources {
	bool was_read;
	const struct binary *binary; /* NULL if it cannot be opened */
	const struct source_position *positions;
	struct matcher *matcher;
};

struct source_cache {
	struct module_sources *modules; /* by module of the catalog */
	size_t count;
	struct profile *profile;
	const struct trace_request *request;
	struct arena *arena;
};

static void source_cache_deinit(struct source_cache *cache)
{
	for (size_t i = 0; i < cache->count; i++)
		matcher_free(cache->modules[i].matcher);
	free(cache->modules);
}

static enum of_status read_sources(struct source_cache *cache, const struct listed_function *row,
				   struct module_sources *sources, struct of_error *err)
{
	const struct trace_request *request = cache->request;
	*sources = (struct module_sources){.was_read = true, .binary = row->binary};
	if (row->module->flags & MODULE_NO_FILE && !request->binary)
		return OF_OK;
	if (!sources->binary && row->module->flags & MODULE_UNNAMED)
		return FAIL(err, OF_E_USAGE,
			    "%s: the trace does not say which binary it is of; name that with -b",
			    request->paths[0]);
	struct of_error cause = {0};
	if (!sources->binary &&
	    trace_open_module(request, &cache->profile->catalog, row->module->path,
			      &sources->binary, &cause) != OF_OK) {
		if (cause.status == OF_E_NO_MEMORY)
			return FAIL_NO_MEMORY(err);
		if (cause.status == OF_E_INPUT && request->debug_file)
			return FAIL(err, cause.status, "%s", cause.message);
		warnings_add(request->warnings, "no source lines: %s", cause.message);
		return OF_OK;
	}
	if (!source_lines_path(sources->binary))
		warnings_add(request->warnings, "%s: no debug information, so no source lines",
			     sources->binary->path);
	else if (!row->binary && row->module->build_id &&
		 !module_is_build(row->module, sources->binary))
		warnings_add(
			request->warnings,
			"%s: not the build that was recorded, so source lines are found by name",
			sources->binary->path);
	TRY(matcher_create(sources->binary, &(struct match_options){0}, &sources->matcher, err));
	return source_lines_read(sources->binary, cache->arena, request->warnings,
				 &sources->positions, err);
}

static enum of_status locate_row(struct listed_function *row, const struct module_sources *sources,
				 struct of_error *err)
{
	if (!sources->positions)
		return OF_OK;
	uint32_t index = NO_INDEX;
	if (row->binary || module_is_build(row->module, sources->binary))
		index = binary_find_address(sources->binary, row->function->address);
	if (index == NO_INDEX) {
		struct match match;
		TRY(matcher_find(sources->matcher, row->function, &match, err));
		index = match.count == 1 ? match.functions[0] : NO_INDEX;
	}
	if (index != NO_INDEX)
		row->source = sources->positions[index];
	return OF_OK;
}

enum of_status function_list_locate(function_list *list, struct profile *profile,
				    const struct trace_request *request, struct arena *arena,
				    struct of_error *err)
{
	SCOPED(source_cache)
	struct source_cache cache = {.profile = profile, .request = request, .arena = arena};
	TRY(ALLOCATE(cache.modules, profile->catalog.modules.count, err));
	cache.count = profile->catalog.modules.count;
	ARRAY_EACH (row, *list) {
		size_t module = request->binary ? 0 : row->module - profile->catalog.modules.items;
		struct module_sources *sources = &cache.modules[module];
		if (!sources->was_read)
			TRY(read_sources(&cache, row, sources, err));
		TRY(locate_row(row, sources, err));
	}
	return OF_OK;
}
