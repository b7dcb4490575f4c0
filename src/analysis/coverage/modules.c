#include "analysis/coverage/modules.h"

#include <stdlib.h>

#include "base/path.h"
#include "binary/builder.h"
#include "profile/module_profile.h"

/* The modules of the traces that stand for one file: those with one path or one build id. */
struct module_groups {
	struct coverage *coverage;
	struct profile *profile;
	const struct trace_request *request;
	uint32_t *group_of;		   /* by module; NO_INDEX if it is in none */
	bool *has_calls, *has_named_calls; /* by module */
	bool *chosen;			   /* by module: those of the group at hand */
	uint32_t count;
	bool has_unnamed;
};

static void module_groups_deinit(struct module_groups *groups)
{
	free(groups->group_of);
	free(groups->has_calls);
	free(groups->has_named_calls);
	free(groups->chosen);
}

static struct module name_module(const struct catalog *catalog, const struct module_profile *view)
{
	struct module named = {.path = view->binary->path};
	for (size_t i = catalog->modules.count; i-- > 0;)
		if (view->module_is_chosen[i] &&
		    !(catalog->modules.items[i].flags & MODULE_UNNAMED))
			named = catalog->modules.items[i];
	return (struct module){.path = named.path,
			       .build_id = view->binary->build_id,
			       .flags = named.flags,
			       .binary = view->binary};
}

static enum of_status add_module(struct coverage *coverage, struct profile *profile,
				 const struct trace_request *request, const bool *chosen,
				 struct of_error *err)
{
	SCOPED(module_profile) struct module_profile view = {0};
	TRY(module_profile_init(&view, profile, request,
				&(struct module_choice){.needs_file = true, .modules = chosen},
				err));
	if (view.unmatched && view.binary->names_are_demangled)
		return FAIL(err, OF_E_INPUT,
			    "%s: its demangled names would make functions that ran look as if they "
			    "had not; make the listing without -C",
			    view.binary->path);
	struct coverage_module module = {.module = name_module(&profile->catalog, &view)};
	module.title = !chosen && request->binary ? view.binary->path : module.module.path;
	TRY(ARENA_ALLOCATE(&coverage->arena, module.ran, view.binary->functions.count, err));
	ARRAY_EACH (function, view.targets)
		module.ran[*function] = true;
	return ARRAY_PUSH(coverage->modules, module, err);
}

static enum of_status join_group(struct module_groups *groups, uint32_t index,
				 struct id_table *keys, index_array *group_by_key,
				 struct of_error *err)
{
	const struct module *module = &groups->profile->catalog.modules.items[index];
	const char *names[] = {module->build_id ? module->build_id : module->path, module->path};
	uint32_t *group = &groups->group_of[index];
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		uint32_t key;
		TRY(id_table_add_text(keys, names[i], &key, err));
		if (key >= group_by_key->count)
			TRY(ARRAY_PUSH(*group_by_key, NO_INDEX, err));
		else if (*group == NO_INDEX)
			*group = group_by_key->items[key];
	}
	if (*group == NO_INDEX)
		*group = groups->count++;
	for (size_t key = group_by_key->count; key-- > 0 && group_by_key->items[key] == NO_INDEX;)
		group_by_key->items[key] = *group;
	return OF_OK;
}

static enum of_status form_groups(struct module_groups *groups, struct of_error *err)
{
	const struct catalog *catalog = &groups->profile->catalog;
	TRY(ALLOCATE(groups->group_of, catalog->modules.count, err));
	TRY(ALLOCATE(groups->has_named_calls, catalog->modules.count, err));
	TRY(ALLOCATE(groups->has_calls, catalog->modules.count, err));
	TRY(ALLOCATE(groups->chosen, catalog->modules.count, err));
	memset(groups->group_of, 0xff, catalog->modules.count * sizeof *groups->group_of);
	ARRAY_EACH (sighting, groups->profile->sightings) {
		const struct symbol *symbol = &catalog->symbols.items[sighting->symbol];
		groups->has_calls[symbol->module] = true;
		groups->has_named_calls[symbol->module] |= symbol->function.kind != CODE_UNKNOWN;
	}

	SCOPED(id_table) struct id_table keys = {.borrows_keys = true};
	AUTO_FREE index_array group_by_key = {0};
	const char *pattern = groups->request->module_pattern;
	ARRAY_EACH (run, groups->profile->runs) {
		ARRAY_EACH (index, run->modules) {
			const struct module *module = &catalog->modules.items[*index];
			if (module->flags & MODULE_UNNAMED)
				groups->has_unnamed |= groups->has_named_calls[*index];
			else if (!(module->flags & MODULE_NO_FILE) &&
				 groups->group_of[*index] == NO_INDEX &&
				 (!pattern || path_matches(pattern, module->path)))
				TRY(join_group(groups, *index, &keys, &group_by_key, err));
		}
	}
	return OF_OK;
}

/* Opens the first of the chosen modules that can be opened. */
static enum of_status open_group(struct module_groups *groups, const struct binary **out,
				 struct of_error *err)
{
	struct catalog *catalog = &groups->profile->catalog;
	enum of_status status = OF_E_INPUT;
	for (size_t i = 0; i < catalog->modules.count && status != OF_OK; i++) {
		const struct module *module = &catalog->modules.items[i];
		if (!groups->chosen[i])
			continue;

		*out = module->binary;
		status = *out ? OF_OK
			      : trace_open_module(groups->request, catalog, module->path, out, err);
	}
	return status;
}

/* Addresses that could not be looked up would make all of the module look as if it had not run. */
static enum of_status refuse_bare_addresses(const struct module_groups *groups,
					    const struct binary *binary, struct of_error *err)
{
	const struct catalog *catalog = &groups->profile->catalog;
	for (size_t i = 0; i < catalog->modules.count; i++)
		if (groups->chosen[i] && groups->has_calls[i] && !groups->has_named_calls[i] &&
		    !module_is_build(&catalog->modules.items[i], binary))
			return FAIL(err, OF_E_INPUT,
				    "%s: the traces have only addresses in it, which may be of "
				    "another build",
				    binary->path);
	return OF_OK;
}

static enum of_status add_group(struct module_groups *groups, uint32_t group, bool is_needed,
				struct of_error *err)
{
	const struct catalog *catalog = &groups->profile->catalog;
	bool ran = false;
	for (size_t i = 0; i < catalog->modules.count; i++) {
		groups->chosen[i] = groups->group_of[i] == group;
		ran |= groups->chosen[i] && groups->has_calls[i];
	}
	struct trace_request request = *groups->request;
	struct of_error cause = {0};
	enum of_status status = open_group(groups, &request.binary, &cause);
	if (status == OF_OK)
		status = refuse_bare_addresses(groups, request.binary, &cause);
	if (status == OF_E_NO_MEMORY)
		return FAIL_NO_MEMORY(err);
	if (status != OF_OK && (groups->count == 1 || (is_needed && ran)))
		return FAIL(err, status, "%s%s", cause.message,
			    status == OF_E_NO_SYMBOLS && groups->count == 1
				    ? ""
				    : "; name the binary to cover with -b");
	if (status != OF_OK) {
		warnings_add(request.warnings, "left out of the coverage: %s", cause.message);
		return OF_OK;
	}
	for (size_t i = 0; i < catalog->modules.count; i++)
		groups->chosen[i] |= catalog->modules.items[i].flags & MODULE_UNNAMED;
	return add_module(groups->coverage, groups->profile, &request, groups->chosen, err);
}

static int by_path(const void *left, const void *right)
{
	const struct coverage_module *a = left, *b = right;
	return strcmp(a->module.path, b->module.path);
}

enum of_status coverage_find_modules(struct coverage *coverage, struct profile *profile,
				     const struct trace_request *request, bool needs_every_module,
				     struct of_error *err)
{
	SCOPED(module_groups)
	struct module_groups groups = {
		.coverage = coverage, .profile = profile, .request = request};
	if (!request->binary)
		TRY(form_groups(&groups, err));
	if (groups.count == 0)
		return add_module(coverage, profile, request, NULL, err);
	if (groups.has_unnamed && groups.count > 1)
		return FAIL(err, OF_E_USAGE,
			    "%s: not all of the traces say which file a function is in; name the "
			    "binary to cover with -b",
			    request->paths[0]);

	for (uint32_t group = 0; group < groups.count; group++)
		TRY(add_group(&groups, group, needs_every_module, err));
	if (coverage->modules.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: none of its modules can be read; name the binary with -b, or the "
			    "directory that holds them with --root",
			    request->paths[0]);
	ARRAY_SORT(coverage->modules, by_path);
	return OF_OK;
}
