#include "analysis/coverage/copy_states.h"

#include "profile/watching.h"

static enum of_status ask_recording(struct profile *profile, const struct module_choice *choice,
				    const struct source_functions *functions, enum run_state ran,
				    enum run_state *states, struct of_error *err)
{
	/* What there is to warn of was said when the modules were found. */
	const struct warnings *warnings = TAKE(profile->warnings);
	SCOPED(module_profile) struct module_profile view = {0};
	enum of_status status = module_profile_init(&view, profile, choice, err);
	profile->warnings = warnings;
	TRY(status);
	AUTO_FREE uint8_t *outcomes = NULL;
	TRY(outcomes_of_copies(&view, profile, functions, &outcomes, err));
	for (size_t i = 0; i < functions->copies.count; i++)
		if (outcomes[i] != OUTCOME_DID_NOT_RUN)
			states[i] = outcomes[i] == OUTCOME_RAN ? ran : RUN_UNKNOWN;
	return OF_OK;
}

enum of_status copy_states_in_module(struct profile *profile, const struct coverage_module *module,
				     const struct source_functions *functions, enum run_state **out,
				     struct of_error *err)
{
	TRY(ALLOCATE(*out, functions->copies.count, err));
	struct module_choice choice = {.binary = module->module.binary,
				       .modules = module->recorded};
	if (module->recorded && functions->copies.count)
		TRY(ask_recording(profile, &choice, functions, RUN_ITSELF, *out, err));
	for (size_t i = 0; i < functions->copies.count; i++) {
		const struct source_copy *copy = &functions->copies.items[i];
		enum run_state holder = module->states[copy->function];
		if (!source_copy_is_inlined(copy) || holder == RUN_NEVER)
			(*out)[i] = holder;
		else if (has_run(holder) && module->has_credit_by_code)
			run_state_join(&(*out)[i], RUN_UNKNOWN);
	}
	return OF_OK;
}

enum of_status copy_states_in_test(struct profile *profile, const struct recorded_build *build,
				   const struct source_functions *functions, enum run_state **out,
				   struct of_error *err)
{
	AUTO_FREE bool *recorded = NULL;
	TRY(ALLOCATE(recorded, profile->catalog.modules.count, err));
	ARRAY_EACH (module, build->modules)
		recorded[*module] = true;
	TRY(ALLOCATE(*out, functions->copies.count, err));

	struct module_choice choice = {.binary = build->binary, .modules = recorded};
	return functions->copies.count
		       ? ask_recording(profile, &choice, functions, RUN_IN_TESTS, *out, err)
		       : OF_OK;
}
