#include "analysis/coverage/modules.h"

#include "base/path.h"
#include "profile/module_groups.h"
#include "profile/module_pick.h"
#include "profile/unseen_code.h"
#include "profile/watching.h"

/* A function that ran in another build, and the one that has its name in the covered build. */
struct pairing {
	uint32_t symbol, function;
	enum trust trust;
};

static enum of_status have_other_sources(struct coverage *coverage, struct coverage_module *module,
					 const struct pairing *pairing, bool *out,
					 struct of_error *err)
{
	struct recorded_builds *builds = &coverage->builds;
	struct recorded_build *build = recorded_build_of(
		builds, builds->profile->catalog.symbols.items[pairing->symbol].module);
	*out = false;
	if (!build || !source_lines_path(module->module.binary))
		return OF_OK;
	TRY(recorded_build_read_sources(builds, build, &coverage->options.remaps, err));
	uint32_t ran = recorded_build_function(builds, build, pairing->symbol);
	if (ran == NO_INDEX || !build->sources[ran].file)
		return OF_OK;
	TRY(coverage_read_sources(coverage, module, err));
	/* The two builds may be from different checkouts. */
	const char *file = module->sources[pairing->function].file;
	*out = file && !text_equals(path_file_name(file), path_file_name(build->sources[ran].file));
	return OF_OK;
}

static enum of_status is_namesake(struct coverage *coverage, struct coverage_module *module,
				  const struct pairing *pairing, bool *out, struct of_error *err)
{
	const struct catalog *catalog = &coverage->builds.profile->catalog;
	const struct module *recorded = catalog_module_of(catalog, pairing->symbol);
	const struct function *ran = &catalog->symbols.items[pairing->symbol].function;
	const struct binary *binary = module->module.binary;
	*out = false;
	if (module_is_build(recorded, binary))
		return OF_OK;
	const struct function *function = &binary->functions.items[pairing->function];
	/* The name of a listing says nothing about its program. */
	bool is_listed_in_place = !binary->elf && ran->address == function->address;
	if (pairing->trust == TRUST_SIZES && ran->size)
		*out = ran->size != function->size ||
		       (text_equals(ran->name, "main") && !is_listed_in_place &&
			module_likeness_to(recorded, binary) < ALIKE_IN_STEM);
	return *out ? OF_OK : have_other_sources(coverage, module, pairing, out, err);
}

static enum of_status mark_what_ran(struct coverage *coverage, struct coverage_module *module,
				    const struct module_profile *view, const enum trust *trusts,
				    struct of_error *err)
{
	const struct profile *profile = coverage->builds.profile;
	ARRAY_EACH (earliest, profile->earliest_calls) {
		struct pairing pairing = {
			.symbol = earliest->symbol,
			.trust = trusts[profile->catalog.symbols.items[earliest->symbol].module]};
		size_t count;
		const uint32_t *functions = module_profile_functions(view, pairing.symbol, &count);
		for (size_t i = 0; i < count; i++) {
			pairing.function = functions[i];
			bool is_other;
			if (module->states[pairing.function] == RUN_ITSELF)
				continue;
			TRY(is_namesake(coverage, module, &pairing, &is_other, err));
			module->states[pairing.function] = is_other ? RUN_NEVER : RUN_ITSELF;
			module->ran_itself |= !is_other;
		}
	}
	return OF_OK;
}

static enum of_status add_runs(struct coverage *coverage, struct coverage_module *module,
			       const enum trust *trusts, struct of_error *err)
{
	const struct binary *binary = module->module.binary;
	SCOPED(module_profile) struct module_profile view = {0};
	struct module_choice choice = {.binary = binary, .modules = module->recorded};
	TRY(module_profile_init(&view, coverage->builds.profile, &choice, err));
	if (view.unmatched && binary->names_are_demangled)
		return FAIL(err, OF_E_INPUT,
			    "%s: its demangled names would make functions that ran look as if they "
			    "had not; make the listing without -C",
			    binary->path);
	TRY(unseen_code_warn(&view, coverage->builds.profile->warnings, err));
	AUTO_FREE uint8_t *outcomes = NULL;
	TRY(outcomes_of_functions(&view, &outcomes, err));
	for (size_t i = 0; i < binary->functions.count; i++)
		if (outcomes[i] == OUTCOME_UNKNOWN)
			module->states[i] = RUN_UNKNOWN;
	return mark_what_ran(coverage, module, &view, trusts, err);
}

/* The path of another build would stand beside a build id and functions that it never had. */
static void name_as_recorded(struct coverage_module *module, const struct module *leader)
{
	const struct binary *binary = module->module.binary;
	if (leader->flags & MODULE_UNNAMED)
		return;
	module->module.flags = leader->flags;
	if (!binary->elf || module_is_build(leader, binary) ||
	    paths_are_one_file(leader->path, binary->path) ||
	    text_ends_with(binary->path, leader->path))
		module->module.path = leader->path;
}

enum of_status coverage_add_module(struct coverage *coverage, const struct binary *binary,
				   const enum trust *trusts, const char *path, struct of_error *err)
{
	const struct profile *profile = coverage->builds.profile;
	struct coverage_module module = {
		.module = {.path = path ? path : binary->path,
			   .build_id = binary->build_id,
			   .flags = module_flags_of_path(path ? path : binary->path),
			   .binary = binary}};
	TRY(ARENA_ALLOCATE(&coverage->arena, module.states, binary->functions.count, err));
	bool *recorded;
	TRY(ARENA_ALLOCATE(&coverage->arena, recorded, profile->catalog.modules.count, err));
	for (uint32_t i = 0; trusts && i < profile->catalog.modules.count; i++) {
		struct recorded_build *build = recorded_build_of(&coverage->builds, i);
		recorded[i] = trusts[i] != TRUST_NONE;
		if (recorded[i] && build)
			build->is_covered = true;
	}
	uint32_t leader = modules_leader(profile, recorded);
	if (leader != NO_INDEX) {
		module.recorded = recorded;
		TRY(add_runs(coverage, &module, trusts, err));
		if (!path)
			name_as_recorded(&module, &profile->catalog.modules.items[leader]);
	}
	module.title = module.module.path;
	return ARRAY_PUSH(coverage->modules, module, err);
}

enum of_status coverage_add_unreadable(struct coverage *coverage, const char *path,
				       const char *problem, struct of_error *err)
{
	struct module module = {.path = path, .flags = module_flags_of_path(path)};
	if (coverage->options.filter && filter_excludes_module(coverage->options.filter, &module))
		return OF_OK;
	struct unreadable_file file;
	TRY(arena_string(&coverage->arena, path, &file.path, err));
	TRY(arena_string(&coverage->arena, problem, &file.problem, err));
	warnings_add(coverage->warnings, "cannot be counted: %s", problem);
	return ARRAY_PUSH(coverage->unreadable, file, err);
}

enum of_status refuse_bare_addresses(const struct profile *profile, const enum trust *trusts,
				     const struct binary *binary, struct of_error *err)
{
	const struct module *modules = profile->catalog.modules.items;
	const struct module_use *uses = profile->module_uses.items;
	for (size_t i = 0; i < profile->module_uses.count; i++)
		if (trusts[i] != TRUST_NONE && uses[i].has_calls && !uses[i].has_named_calls &&
		    !(modules[i].flags & MODULE_UNNAMED) && !module_is_build(&modules[i], binary))
			return FAIL(err, OF_E_INPUT,
				    "%s: the traces have only addresses in it, which may be of "
				    "another build",
				    binary->path);
	return OF_OK;
}

static enum of_status add_group(struct coverage *coverage, const struct module_groups *groups,
				struct of_error *err)
{
	struct profile *profile = coverage->builds.profile;
	AUTO_FREE enum trust *trusts = NULL;
	TRY(ALLOCATE(trusts, profile->catalog.modules.count, err));
	for (size_t i = 0; i < profile->catalog.modules.count; i++)
		trusts[i] = groups->chosen[i] ? TRUST_NAMES : TRUST_NONE;
	const struct binary *binary = NULL;
	struct of_error cause;
	enum of_status status = modules_open(profile, groups->chosen, &binary, &cause);
	if (status == OF_OK)
		status = refuse_bare_addresses(profile, trusts, binary, &cause);
	if (status == OF_OK) {
		const struct module *leader =
			&profile->catalog.modules.items[modules_leader(profile, groups->chosen)];
		TRY(coverage_add_module(coverage, binary, trusts, leader->path, err));
		coverage->modules.items[coverage->modules.count - 1].module.flags = leader->flags;
		return OF_OK;
	}
	if (status == OF_E_NO_MEMORY)
		return FAIL_NO_MEMORY(err);
	if (groups->count == 1 || (coverage->options.needs_every_module && groups->ran))
		return FAIL(err, status, "%s%s", cause.message,
			    status == OF_E_NO_SYMBOLS && groups->count == 1
				    ? ""
				    : "; name the binary to cover with -b");
	warnings_add(profile->warnings, "left out of the coverage: %s", cause.message);
	return OF_OK;
}

enum of_status coverage_add_loaded(struct coverage *coverage, struct of_error *err)
{
	struct profile *profile = coverage->builds.profile;
	SCOPED(module_groups) struct module_groups groups = {0};
	TRY(module_groups_init(&groups, profile, err));
	if (groups.count == 0) {
		/* This fails, and says which modules there are or that no trace names one. */
		SCOPED(module_profile) struct module_profile view = {0};
		TRY(module_profile_init(&view, profile, &(struct module_choice){.needs_file = true},
					err));
	}
	if (groups.has_unnamed && groups.count > 1)
		return FAIL(err, OF_E_USAGE,
			    "%s: not all of the traces say which file a function is in; name the "
			    "binary to cover with -b",
			    profile->source);
	while (module_groups_next(&groups))
		TRY(add_group(coverage, &groups, err));
	if (coverage->modules.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: none of its modules can be read; name the binary with -b, or the "
			    "directory that holds them with --root",
			    profile->source);
	return OF_OK;
}
