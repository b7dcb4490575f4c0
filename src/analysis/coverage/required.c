#include "analysis/coverage/required.h"

#include <stdlib.h>
#include <sys/param.h>

#include "analysis/coverage/source_table.h"
#include "names/lookup/match.h"

void requirements_deinit(struct requirements *requirements)
{
	free(requirements->list.items);
	order_free(requirements->file);
	listed_names_deinit(&requirements->names);
}

enum of_status requirements_read(struct requirements *requirements, const char *path,
				 struct of_error *err)
{
	TRY(order_read(path, &requirements->file, err));
	requirements->path = requirements->file->path;
	if (requirements->file->entries.count == 0)
		return FAIL(err, OF_E_INPUT, "%s: names no function; write one on each line",
			    requirements->path);
	return OF_OK;
}

static bool some_module_has(void *context, const char *name)
{
	const struct coverage *const *coverage = context;
	if ((*coverage)->options.unit == COUNTS_SOURCE_FUNCTIONS)
		return binary_find_name((*coverage)->source_table->names, name);
	ARRAY_EACH (module, (*coverage)->modules)
		if (binary_find_name(module->module.binary, name))
			return true;
	return false;
}

static enum requirement_outcome outcome_of(enum run_state state)
{
	return has_run(state)	      ? REQUIRED_RAN
	       : state == RUN_UNKNOWN ? REQUIRED_IS_UNKNOWN
				      : REQUIRED_NEVER_RAN;
}

/* With no @module, in the functions of the source. */
static enum of_status check_in_module(struct requirements *requirements,
				      const struct coverage *coverage,
				      const struct coverage_module *module, struct of_error *err)
{
	const struct source_table *table = coverage->source_table;
	const struct binary *binary = module ? module->module.binary : table->names;
	AUTO(matcher) struct matcher *matcher = NULL;
	TRY(matcher_create(binary, &(struct match_options){.as_typed = true}, &matcher, err));
	ARRAY_EACH (requirement, requirements->list) {
		/* A name that one module has as it stands is not read loosely in another. */
		if (!binary_find_name(binary, requirement->name) &&
		    some_module_has(&coverage, requirement->name))
			continue;
		struct match match;
		TRY(matcher_find_name(matcher, requirement->name, &match, err));
		for (size_t i = 0; i < match.count; i++) {
			uint32_t found = match.functions[i];
			enum requirement_outcome outcome = outcome_of(
				module ? module->states[found] : table->entries.items[found].state);
			requirement->outcome = MAX(requirement->outcome, outcome);
		}
	}
	return OF_OK;
}

enum of_status requirements_check(struct requirements *requirements,
				  const struct coverage *coverage, struct of_error *err)
{
	struct entry_rules rules = {{some_module_has, &coverage}, .allows_demangled = true};
	TRY(listed_names_init(&requirements->names, requirements->file, &rules, err));
	ARRAY_EACH (listed, requirements->names.list) {
		struct requirement requirement = {.name = listed->name,
						  .line = listed->entry->line};
		TRY(ARRAY_PUSH(requirements->list, requirement, err));
	}
	if (coverage->options.unit == COUNTS_SOURCE_FUNCTIONS)
		TRY(check_in_module(requirements, coverage, NULL, err));
	else
		ARRAY_EACH (module, coverage->modules)
			TRY(check_in_module(requirements, coverage, module, err));
	ARRAY_EACH (requirement, requirements->list)
		requirements->unmet += requirement->outcome != REQUIRED_RAN;
	return OF_OK;
}
