#include "analysis/coverage/builds.h"

#include <stdlib.h>

void recorded_builds_deinit(struct recorded_builds *builds)
{
	ARRAY_EACH (build, builds->list) {
		free(build->modules.items);
		free(build->symbols.items);
	}
	free(builds->list.items);
	arena_deinit(&builds->arena);
}

struct recorded_build *recorded_build_of(const struct recorded_builds *builds, uint32_t module)
{
	uint32_t index = builds->by_module[module];
	return index == NO_INDEX ? NULL : &builds->list.items[index];
}

enum of_status recorded_builds_init(struct recorded_builds *builds, struct profile *profile,
				    const char *pattern, struct of_error *err)
{
	const struct catalog *catalog = &profile->catalog;
	builds->profile = profile;
	TRY(ARENA_ALLOCATE(&builds->arena, builds->by_module, catalog->modules.count, err));
	SCOPED(id_table) struct id_table first_copies = {0};
	for (uint32_t i = 0; i < catalog->modules.count; i++) {
		const struct module *module = &catalog->modules.items[i];
		uint32_t *id = &builds->by_module[i];
		*id = NO_INDEX;
		if (!profile->module_uses.items[i].has_calls ||
		    module->flags & (MODULE_UNNAMED | MODULE_NO_FILE) ||
		    !module_matches(module, pattern))
			continue;
		TRY(id_table_add(&first_copies, &module->first_copy, sizeof module->first_copy, id,
				 err));
		if (*id == builds->list.count)
			TRY(ARRAY_PUSH(builds->list, (struct recorded_build){.module = module},
				       err));
		TRY(ARRAY_PUSH(builds->list.items[*id].modules, i, err));
	}
	ARRAY_EACH (earliest, profile->earliest_calls) {
		struct recorded_build *build =
			recorded_build_of(builds, catalog->symbols.items[earliest->symbol].module);
		if (build)
			TRY(ARRAY_PUSH(build->symbols, earliest->symbol, err));
	}
	return OF_OK;
}

static uint32_t find_function(const struct binary *binary, bool is_proven,
			      const struct function *ran)
{
	if (ran->address == NO_ADDRESS) {
		const struct name_use *use = binary_find_name(binary, ran->name);
		return use && !binary_next_use(binary, use) ? use->function : NO_INDEX;
	}
	uint32_t index = binary_find_address(binary, ran->address);
	if (is_proven || index == NO_INDEX)
		return index;
	const struct function *there = &binary->functions.items[index];
	return text_equals(there->name, ran->name) && there->size == ran->size ? index : NO_INDEX;
}

/* Without a build id, every function that ran must be where the trace has it. */
static bool is_that_build(const struct catalog *catalog, const struct recorded_build *build,
			  const struct binary *file)
{
	if (build->module->build_id || module_is_build(build->module, file))
		return module_is_build(build->module, file);
	ARRAY_EACH (symbol, build->symbols) {
		const struct function *ran = &catalog->symbols.items[*symbol].function;
		if (ran->kind == CODE_FUNCTION && ran->address != NO_ADDRESS &&
		    find_function(file, false, ran) == NO_INDEX)
			return false;
	}
	return true;
}

enum of_status recorded_build_open(struct recorded_builds *builds, struct recorded_build *build,
				   struct of_error *err)
{
	struct catalog *catalog = &builds->profile->catalog;
	for (size_t i = 0; !build->was_opened && !build->binary && i < build->modules.count; i++) {
		const struct module *module = &catalog->modules.items[build->modules.items[i]];
		const struct binary *file = module->binary;
		if (!file)
			TRY(binder_open_recorded(&catalog->binder, module, &file, err));
		if (!file && binder_open(&catalog->binder, module, &file, NULL) == OF_E_NO_MEMORY)
			return FAIL_NO_MEMORY(err);
		if (file && is_that_build(catalog, build, file))
			build->binary = file;
	}
	build->was_opened = true;
	return OF_OK;
}

enum of_status recorded_build_read_sources(struct recorded_builds *builds,
					   struct recorded_build *build,
					   const struct path_remaps *remaps, struct of_error *err)
{
	TRY(recorded_build_open(builds, build, err));
	if (build->sources || !build->binary)
		return OF_OK;
	return remapped_lines_read(remaps, build->binary, &builds->arena, builds->profile->warnings,
				   &build->sources, err);
}

uint32_t recorded_build_function(const struct recorded_builds *builds,
				 const struct recorded_build *build, uint32_t symbol)
{
	const struct binary *binary = build->binary;
	if (!binary)
		return NO_INDEX;
	uint32_t index = find_function(binary, module_is_build(build->module, binary),
				       &builds->profile->catalog.symbols.items[symbol].function);
	if (index != NO_INDEX && binary->functions.items[index].kind == CODE_FRAGMENT)
		return binary->functions.items[index].parent;
	return index;
}
