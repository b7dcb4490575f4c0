#include "profile/module_pick.h"

#include "profile/module_groups.h"

enum {
	MODULES_NAMED_IN_A_MESSAGE = 12
};

/* Lists those that ran, or only the @chosen of them. */
static enum of_status list_modules(const struct profile *profile, const bool *chosen,
				   text_buffer *list, struct of_error *err)
{
	TRY(text_append_string(list, "", err));
	size_t listed = 0;
	for (size_t i = 0; i < profile->catalog.modules.count; i++) {
		if (chosen ? !chosen[i] : !profile->module_uses.items[i].has_named_calls)
			continue;
		if (listed)
			TRY(text_append_string(list, ", ", err));
		if (listed++ == MODULES_NAMED_IN_A_MESSAGE)
			return text_append_string(list, "...", err);
		TRY(text_append_string(list, profile->catalog.modules.items[i].path, err));
	}
	return OF_OK;
}

static bool is_wanted(const struct profile *profile, size_t module)
{
	return profile->module_uses.items[module].has_named_calls &&
	       module_matches(&profile->catalog.modules.items[module],
			      profile->catalog.binder.search.pattern);
}

bool modules_are_several(const struct profile *profile)
{
	const struct module *previous = NULL;
	for (size_t i = 0; i < profile->catalog.modules.count; i++) {
		const struct module *module = &profile->catalog.modules.items[i];
		if (!is_wanted(profile, i) || module->flags & MODULE_UNNAMED)
			continue;
		if (previous && module_likeness(previous, module) < ALIKE_IN_NAME)
			return true;
		previous = module;
	}
	return false;
}

enum of_status modules_ran_in_several_files(const struct profile *profile, bool *answer,
					    struct of_error *err)
{
	SCOPED(module_groups) struct module_groups groups = {0};
	TRY(module_groups_init(&groups, profile, err));
	size_t count = 0;
	while (module_groups_next(&groups))
		count += groups.ran;
	*answer = count > 1;
	return OF_OK;
}

enum of_status modules_pick_by_name(const struct profile *profile, bool *chosen,
				    struct of_error *err)
{
	const char *pattern = profile->catalog.binder.search.pattern;
	bool any = false, several = modules_are_several(profile);
	for (size_t i = 0; i < profile->catalog.modules.count; i++) {
		chosen[i] = is_wanted(profile, i);
		any |= chosen[i];
	}
	if (any && !several)
		return OF_OK;

	AUTO_FREE text_buffer list = {0};
	TRY(list_modules(profile, any ? chosen : NULL, &list, err));
	if (several)
		return FAIL(err, OF_E_USAGE,
			    "%s: functions ran in several modules (%s); pick one with -b FILE or "
			    "--module NAME (`generate --output-dir` and `pages --order-dir` take "
			    "them all)",
			    profile->source, list.items);
	if (!list.count)
		return FAIL(err, OF_E_NO_SYMBOLS,
			    "%s: no address in the trace has a name; give the binary with -b",
			    profile->source);
	return FAIL(err, OF_E_USAGE, "%s: nothing ran in a module that matches '%s'; there are: %s",
		    profile->source, pattern, list.items);
}

static bool pick_most_alike(const struct catalog *catalog, const struct profile_run *run,
			    const struct binary *binary, bool *chosen)
{
	unsigned closest = ALIKE_IN_NAME;
	bool any = false;
	ARRAY_EACH (module, run->modules) {
		unsigned degree = module_likeness_to(&catalog->modules.items[*module], binary);
		closest = degree > closest ? degree : closest;
	}
	ARRAY_EACH (module, run->modules) {
		const struct module *candidate = &catalog->modules.items[*module];
		if (module_likeness_to(candidate, binary) == closest ||
		    candidate->flags & MODULE_UNNAMED)
			chosen[*module] = any = true;
	}
	return any;
}

static enum of_status count_overlaps(const struct profile *profile, struct matcher *matcher,
				     struct overlap *overlaps, struct of_error *err)
{
	ARRAY_EACH (earliest, profile->earliest_calls) {
		const struct symbol *symbol = &profile->catalog.symbols.items[earliest->symbol];
		struct match match;
		TRY(matcher_find(matcher, &symbol->function, &match, err));
		overlap_add(&overlaps[symbol->module], &symbol->function, match.count > 0);
	}
	return OF_OK;
}

static void warn_of_runs_left_out(const struct profile *profile, const index_array *runs,
				  const struct binary *binary, const bool *chosen)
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
		warnings_add(profile->warnings,
			     "%s%s: left out %zu run%s with no module that is a build of %s; if "
			     "there is one, name it with --module",
			     example, left_out > 1 ? " and others" : "", left_out, plural(left_out),
			     binary->path);
}

enum of_status modules_pick_like(const struct profile *profile, const struct binary *binary,
				 struct matcher *matcher, bool *chosen, struct of_error *err)
{
	const struct catalog *catalog = &profile->catalog;
	AUTO_FREE index_array undecided_runs = {0};
	for (uint32_t i = 0; i < profile->runs.count; i++)
		if (!pick_most_alike(catalog, &profile->runs.items[i], binary, chosen))
			TRY(ARRAY_PUSH(undecided_runs, i, err));
	if (undecided_runs.count == 0)
		return OF_OK;

	/* The binary was renamed, as app.ordered is. Its functions tell which module it was. */
	AUTO_FREE struct overlap *overlaps = NULL;
	AUTO_FREE bool *is_judged = NULL;
	TRY(ALLOCATE(overlaps, catalog->modules.count, err));
	TRY(ALLOCATE(is_judged, catalog->modules.count, err));
	TRY(count_overlaps(profile, matcher, overlaps, err));
	ARRAY_EACH (run, undecided_runs) {
		uint32_t best = NO_INDEX;
		ARRAY_EACH (module, profile->runs.items[*run].modules)
			if (best == NO_INDEX || overlaps[*module].found > overlaps[best].found)
				best = *module;
		if (best == NO_INDEX || is_judged[best])
			continue;
		is_judged[best] = true;
		chosen[best] |= module_has_source_of(&catalog->modules.items[best], binary,
						     &overlaps[best]);
	}
	warn_of_runs_left_out(profile, &undecided_runs, binary, chosen);
	return OF_OK;
}

uint32_t modules_leader(const struct profile *profile, const bool *chosen)
{
	uint32_t leader = NO_INDEX;
	for (uint32_t i = 0; i < profile->catalog.modules.count; i++) {
		if (chosen[i] && !(profile->catalog.modules.items[i].flags & MODULE_UNNAMED))
			return i;
		if (chosen[i] && leader == NO_INDEX)
			leader = i;
	}
	return leader;
}

enum of_status modules_open(struct profile *profile, const bool *chosen, const struct binary **out,
			    struct of_error *err)
{
	enum of_status status =
		FAIL(err, OF_E_USAGE,
		     "%s: the trace does not say which binary it is of; name that with -b",
		     profile->source);
	for (size_t i = 0; i < profile->catalog.modules.count; i++) {
		const struct module *module = &profile->catalog.modules.items[i];
		if (!chosen[i] || module->flags & (MODULE_UNNAMED | MODULE_NO_FILE))
			continue;
		*out = module->binary;
		status = *out ? OF_OK : binder_open(&profile->catalog.binder, module, out, err);
		if (status == OF_OK || status == OF_E_NO_MEMORY)
			break;
	}
	return status;
}

/* For a build with no id: whether it has every function that ran where the traces have it. */
static bool has_recorded_addresses(const struct profile *profile, const bool *chosen,
				   const struct binary *binary)
{
	size_t agreed = 0;
	ARRAY_EACH (symbol, profile->catalog.symbols) {
		const struct function *ran = &symbol->function;
		if (!chosen[symbol->module] || ran->kind != CODE_FUNCTION ||
		    ran->address == NO_ADDRESS)
			continue;
		uint32_t index = binary_find_start(binary, ran->address);
		if (index == NO_INDEX || binary->functions.items[index].size != ran->size ||
		    !text_equals(binary->functions.items[index].name, ran->name))
			return false;
		agreed++;
	}
	return agreed > 0;
}

enum of_status modules_open_recorded(struct profile *profile, const bool *chosen,
				     const struct binary **out, struct of_error *err)
{
	struct binder *binder = &profile->catalog.binder;
	const struct module *module =
		&profile->catalog.modules.items[modules_leader(profile, chosen)];
	TRY(binder_open_recorded(binder, module, out, err));
	const tree_file_array *others = binder->search.other_builds;
	for (size_t i = 0; !module->build_id && others && i < others->count && !*out; i++) {
		const struct binary *other = NULL;
		if (!others->items[i].build_id)
			TRY(binder_open_other(binder, &others->items[i], &other, err));
		*out = other && has_recorded_addresses(profile, chosen, other) ? other : NULL;
	}
	return OF_OK;
}
