#include "analysis/coverage/modules.h"

#include "profile/module_groups.h"
#include "profile/module_pick.h"
#include "profile/module_profile.h"

static enum of_status add_module(struct coverage *coverage, struct profile *profile,
				 const struct binary *binary, const bool *chosen,
				 struct of_error *err)
{
	SCOPED(module_profile) struct module_profile view = {0};
	struct module_choice choice = {.binary = binary, .needs_file = true, .modules = chosen};
	TRY(module_profile_init(&view, profile, &choice, err));
	if (view.unmatched && view.binary->names_are_demangled)
		return FAIL(err, OF_E_INPUT,
			    "%s: its demangled names would make functions that ran look as if they "
			    "had not; make the listing without -C",
			    view.binary->path);
	const struct module *leader =
		&profile->catalog.modules.items[modules_leader(profile, view.module_is_chosen)];
	bool is_named = !(leader->flags & MODULE_UNNAMED);
	struct coverage_module module = {
		.module = {.path = is_named ? leader->path : view.binary->path,
			   .build_id = view.binary->build_id,
			   .flags = is_named ? leader->flags : 0,
			   .binary = view.binary}};
	module.title = binary && !chosen ? binary->path : module.module.path;
	TRY(ARENA_ALLOCATE(&coverage->arena, module.ran, view.binary->functions.count, err));
	ARRAY_EACH (function, view.targets)
		module.ran[*function] = true;
	return ARRAY_PUSH(coverage->modules, module, err);
}

/* Addresses that could not be looked up would make all of the module look as if it had not run. */
static enum of_status refuse_bare_addresses(const struct module_groups *groups,
					    const struct binary *binary, struct of_error *err)
{
	const struct module *modules = groups->profile->catalog.modules.items;
	const struct module_use *uses = groups->profile->module_uses.items;
	for (size_t i = 0; i < groups->profile->module_uses.count; i++)
		if (groups->chosen[i] && uses[i].has_calls && !uses[i].has_named_calls &&
		    !(modules[i].flags & MODULE_UNNAMED) && !module_is_build(&modules[i], binary))
			return FAIL(err, OF_E_INPUT,
				    "%s: the traces have only addresses in it, which may be of "
				    "another build",
				    binary->path);
	return OF_OK;
}

static enum of_status add_group(struct coverage *coverage, struct profile *profile,
				const struct module_groups *groups, bool is_needed,
				struct of_error *err)
{
	const struct binary *binary = NULL;
	struct of_error cause;
	enum of_status status = modules_open(profile, groups->chosen, &binary, &cause);
	if (status == OF_OK)
		status = refuse_bare_addresses(groups, binary, &cause);
	if (status == OF_OK)
		return add_module(coverage, profile, binary, groups->chosen, err);
	if (status == OF_E_NO_MEMORY)
		return FAIL_NO_MEMORY(err);
	if (groups->count == 1 || (is_needed && groups->ran))
		return FAIL(err, status, "%s%s", cause.message,
			    status == OF_E_NO_SYMBOLS && groups->count == 1
				    ? ""
				    : "; name the binary to cover with -b");
	warnings_add(profile->warnings, "left out of the coverage: %s", cause.message);
	return OF_OK;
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
	SCOPED(module_groups) struct module_groups groups = {0};
	if (!request->binary)
		TRY(module_groups_init(&groups, profile, err));
	if (groups.count == 0)
		return add_module(coverage, profile, request->binary, NULL, err);
	if (groups.has_unnamed && groups.count > 1)
		return FAIL(err, OF_E_USAGE,
			    "%s: not all of the traces say which file a function is in; name the "
			    "binary to cover with -b",
			    profile->source);

	while (module_groups_next(&groups))
		TRY(add_group(coverage, profile, &groups, needs_every_module, err));
	if (coverage->modules.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: none of its modules can be read; name the binary with -b, or the "
			    "directory that holds them with --root",
			    profile->source);
	ARRAY_SORT(coverage->modules, by_path);
	return OF_OK;
}
