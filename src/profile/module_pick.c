#include "profile/module_pick.h"

#include "base/path.h"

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

struct overlap {
	size_t ran, found;
};

static enum of_status count_overlaps(const struct profile *profile, struct matcher *matcher,
				     struct overlap *overlaps, struct of_error *err)
{
	ARRAY_EACH (sighting, profile->sightings) {
		const struct symbol *symbol = &profile->catalog.symbols.items[sighting->symbol];
		struct match match;
		TRY(matcher_find(matcher, &symbol->function, &match, err));
		overlaps[symbol->module].ran += symbol->function.kind != CODE_UNKNOWN;
		overlaps[symbol->module].found += match.count > 0;
	}
	return OF_OK;
}

enum of_status modules_pick_by_binary(const struct profile *profile, const struct binary *binary,
				      struct matcher *matcher, bool *chosen, struct of_error *err)
{
	AUTO_FREE index_array runs_without_kin = {0};
	for (uint32_t i = 0; i < profile->runs.count; i++)
		if (!pick_kin(&profile->catalog, &profile->runs.items[i], binary, chosen))
			TRY(ARRAY_PUSH(runs_without_kin, i, err));
	if (runs_without_kin.count == 0)
		return OF_OK;

	/* The binary was renamed, as app.ordered is. Its functions tell which module it was. */
	AUTO_FREE struct overlap *overlaps = NULL;
	TRY(ALLOCATE(overlaps, profile->catalog.modules.count, err));
	TRY(count_overlaps(profile, matcher, overlaps, err));
	ARRAY_EACH (run, runs_without_kin) {
		uint32_t best = NO_INDEX;
		ARRAY_EACH (module, profile->runs.items[*run].modules)
			if (best == NO_INDEX || overlaps[*module].found > overlaps[best].found)
				best = *module;
		/* Any two programs share `main` and `_start`, so a few names prove nothing. */
		if (best != NO_INDEX && 2 * overlaps[best].found > overlaps[best].ran)
			chosen[best] = true;
	}
	return OF_OK;
}
