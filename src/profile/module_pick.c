#include "profile/module_pick.h"

#include "base/path.h"
#include "names/symbol.h"

enum {
	MODULES_NAMED_IN_A_MESSAGE = 12
};

static enum of_status list_modules(const struct catalog *catalog, const bool *included,
				   text_buffer *list, struct of_error *err)
{
	TRY(text_append_string(list, "", err));
	size_t listed = 0;
	for (size_t i = 0; i < catalog->modules.count; i++) {
		if (!included[i])
			continue;
		if (listed)
			TRY(text_append_string(list, ", ", err));
		if (listed++ == MODULES_NAMED_IN_A_MESSAGE)
			return text_append_string(list, "...", err);
		const char *path = catalog->modules.items[i].path;
		TRY(text_append_string(list, path, err));
	}
	return OF_OK;
}

enum of_status modules_pick_by_name(const struct profile *profile,
				    const struct trace_request *request, bool *chosen,
				    struct of_error *err)
{
	const struct catalog *catalog = &profile->catalog;
	AUTO_FREE bool *ran = NULL;
	TRY(ALLOCATE(ran, catalog->modules.count, err));
	ARRAY_EACH (sighting, profile->sightings) {
		const struct symbol *symbol = &catalog->symbols.items[sighting->symbol];
		ran[symbol->module] |= symbol->function.kind != CODE_UNKNOWN;
	}

	const char *pattern = request->module_pattern, *file_name = NULL;
	bool any = false, several = false;
	for (size_t i = 0; i < catalog->modules.count; i++) {
		const struct module *module = &catalog->modules.items[i];
		bool unnamed = module->flags & MODULE_UNNAMED;
		chosen[i] = ran[i] && (unnamed || !pattern || path_matches(pattern, module->path));
		any |= chosen[i];
		if (!chosen[i] || unnamed)
			continue;
		several |= file_name && !text_equals(file_name, path_file_name(module->path));
		file_name = path_file_name(module->path);
	}
	if (any && !several)
		return OF_OK;

	AUTO_FREE text_buffer list = {0};
	TRY(list_modules(catalog, any ? chosen : ran, &list, err));
	if (several)
		return FAIL(err, OF_E_USAGE,
			    "%s: functions ran in several modules (%s); pick one with -b FILE or "
			    "--module NAME",
			    request->paths[0], list.items);
	if (!list.count)
		return FAIL(err, OF_E_NO_SYMBOLS,
			    "%s: no address in the trace has a name; give the binary with -b",
			    request->paths[0]);
	return FAIL(err, OF_E_USAGE, "%s: nothing ran in a module that matches '%s'; there are: %s",
		    request->paths[0], pattern, list.items);
}

static unsigned kinship(const struct module *module, const struct binary *binary)
{
	if (module_is_build(module, binary))
		return 3;
	if (text_equals(module->path, binary->path))
		return 2;
	return text_equals(path_file_name(module->path), path_file_name(binary->path));
}

static bool pick_kin(const struct catalog *catalog, const struct profile_run *run,
		     const struct binary *binary, bool *chosen)
{
	unsigned closest = 1;
	bool any = false;
	ARRAY_EACH (module, run->modules) {
		unsigned degree = kinship(&catalog->modules.items[*module], binary);
		closest = degree > closest ? degree : closest;
	}
	ARRAY_EACH (module, run->modules) {
		const struct module *candidate = &catalog->modules.items[*module];
		if (kinship(candidate, binary) == closest || candidate->flags & MODULE_UNNAMED)
			chosen[*module] = any = true;
	}
	return any;
}

/* A module's functions that ran, and those of them that the binary has too. */
struct overlap {
	size_t ran, found;
	size_t own_ran, own_found; /* without those that any program has */
};

static bool is_in_any_program(const struct function *function)
{
	return text_equals(function->name, "main") || text_equals(function->name, "_start") ||
	       name_is_of_cpp_library(function->name);
}

static enum of_status count_overlaps(const struct profile *profile, struct matcher *matcher,
				     struct overlap *overlaps, struct of_error *err)
{
	ARRAY_EACH (sighting, profile->sightings) {
		const struct symbol *symbol = &profile->catalog.symbols.items[sighting->symbol];
		struct overlap *overlap = &overlaps[symbol->module];
		struct match match;
		TRY(matcher_find(matcher, &symbol->function, &match, err));
		bool is_named = symbol->function.kind != CODE_UNKNOWN;
		bool is_own = symbol->function.kind == CODE_FUNCTION &&
			      !is_in_any_program(&symbol->function);
		overlap->ran += is_named;
		overlap->found += match.count > 0;
		overlap->own_ran += is_own;
		overlap->own_found += is_own && match.count > 0;
	}
	return OF_OK;
}

/* Whether @whole has most of the functions that are @part's own. */
static bool has_most_of(const struct binary *whole, const struct binary *part)
{
	size_t own = 0, found = 0;
	ARRAY_EACH (function, part->functions) {
		if (function->kind != CODE_FUNCTION || is_in_any_program(function) ||
		    function->name[name_base_length(function->name)])
			continue;
		own++;
		found += binary_find_name(whole, function->name) != NULL;
	}
	return 2 * found > own;
}

/* As `app` and `app.traced` do, and `tool-client` and `tool-server` do not. */
static bool names_start_alike(const char *path, const char *other_path)
{
	const char *name = path_file_name(path), *other = path_file_name(other_path);
	size_t length = strcspn(name, ".");
	return length == strcspn(other, ".") && strncmp(name, other, length) == 0;
}

/*
 * A few shared names prove nothing by themselves. But an instrumented build logs the functions that
 * a release build inlines, and those can be nearly all.
 */
static bool is_build_of(const struct module *module, const struct overlap *overlap,
			const struct binary *binary)
{
	if (2 * overlap->found > overlap->ran || 2 * overlap->own_found > overlap->own_ran)
		return true;
	if (module->binary)
		return overlap->found && has_most_of(module->binary, binary);
	return overlap->own_found && names_start_alike(module->path, binary->path);
}

static void warn_of_runs_left_out(const struct profile *profile, const index_array *runs,
				  const struct binary *binary, const bool *chosen,
				  const struct warnings *warnings)
{
	const char *example = NULL;
	size_t left_out = 0;
	ARRAY_EACH (index, *runs) {
		const struct profile_run *run = &profile->runs.items[*index];
		bool is_used = false;
		ARRAY_EACH (module, run->modules)
			is_used |= chosen[*module];
		if (!is_used && left_out++ == 0)
			example = run->header.source;
	}
	if (left_out && left_out < profile->runs.count)
		warnings_add(warnings,
			     "%s%s: left out %zu run%s with no module that is a build of %s; if "
			     "there is one, name it with --module",
			     example, left_out > 1 ? " and others" : "", left_out, plural(left_out),
			     binary->path);
}

enum of_status modules_pick_by_binary(const struct profile *profile,
				      const struct trace_request *request, struct matcher *matcher,
				      bool *chosen, struct of_error *err)
{
	const struct catalog *catalog = &profile->catalog;
	const struct binary *binary = request->binary;
	AUTO_FREE index_array runs_without_kin = {0};
	for (uint32_t i = 0; i < profile->runs.count; i++)
		if (!pick_kin(catalog, &profile->runs.items[i], binary, chosen))
			TRY(ARRAY_PUSH(runs_without_kin, i, err));
	if (runs_without_kin.count == 0)
		return OF_OK;

	/* The binary was renamed, as app.ordered is. Its functions tell which module it was. */
	AUTO_FREE struct overlap *overlaps = NULL;
	AUTO_FREE bool *is_judged = NULL;
	TRY(ALLOCATE(overlaps, catalog->modules.count, err));
	TRY(ALLOCATE(is_judged, catalog->modules.count, err));
	TRY(count_overlaps(profile, matcher, overlaps, err));
	ARRAY_EACH (run, runs_without_kin) {
		uint32_t best = NO_INDEX;
		ARRAY_EACH (module, profile->runs.items[*run].modules)
			if (best == NO_INDEX || overlaps[*module].found > overlaps[best].found)
				best = *module;
		if (best == NO_INDEX || is_judged[best])
			continue;
		is_judged[best] = true;
		chosen[best] |= is_build_of(&catalog->modules.items[best], &overlaps[best], binary);
	}
	warn_of_runs_left_out(profile, &runs_without_kin, binary, chosen, request->warnings);
	return OF_OK;
}
