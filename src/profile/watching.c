#include "profile/watching.h"

enum of_status outcomes_of_functions(const struct module_profile *view, uint8_t **out,
				     struct of_error *err)
{
	const struct binary *binary = view->binary;
	TRY(ALLOCATE(*out, binary->functions.count, err));
	for (size_t i = 0; view->details.unwatched.count && i < binary->functions.count; i++)
		if (module_details_is_unwatched(&view->details, binary->functions.items[i].address))
			(*out)[i] = OUTCOME_UNKNOWN;
	ARRAY_EACH (run, view->runs)
		ARRAY_EACH (call, run->calls)
			(*out)[call->id] = OUTCOME_RAN;
	return OF_OK;
}

/* Flags the functions that ran while nothing watched the copies inside them. */
static enum of_status find_unobserved(const struct module_profile *view,
				      const struct profile *profile, bool *is_unobserved,
				      struct of_error *err)
{
	const struct catalog *catalog = &profile->catalog;
	AUTO_FREE const struct profile_run **watched_in = NULL; /* by module */
	TRY(ALLOCATE(watched_in, catalog->modules.count, err));
	ARRAY_EACH (run, profile->runs) {
		ARRAY_EACH (detail, run->details)
			if (detail->kind == EVENT_WATCHED && detail->watched & WATCHED_INLINED &&
			    view->details.addresses_hold[detail->module])
				watched_in[detail->module] = run;
		ARRAY_EACH (call, run->calls) {
			if (watched_in[catalog->symbols.items[call->id].module] == run)
				continue;
			size_t count;
			const uint32_t *functions =
				module_profile_functions(view, call->id, &count);
			for (size_t i = 0; i < count; i++)
				is_unobserved[functions[i]] = true;
		}
	}
	return OF_OK;
}

static enum outcome judge_copy(const struct module_profile *view, const struct source_copy *copy,
			       enum outcome of_function, bool is_unobserved)
{
	if (copy->address == view->binary->functions.items[copy->function].address)
		return of_function;
	if (module_details_has_inlined(&view->details, copy->address))
		return OUTCOME_RAN;
	if (of_function != OUTCOME_RAN)
		return of_function;
	return is_unobserved || module_details_is_unwatched(&view->details, copy->address)
		       ? OUTCOME_UNKNOWN
		       : OUTCOME_DID_NOT_RUN;
}

enum of_status outcomes_of_copies(const struct module_profile *view, const struct profile *profile,
				  const struct source_functions *sources, uint8_t **out,
				  struct of_error *err)
{
	AUTO_FREE uint8_t *of_functions = NULL, *of_copies = NULL;
	AUTO_FREE bool *is_unobserved = NULL;
	TRY(outcomes_of_functions(view, &of_functions, err));
	TRY(ALLOCATE(is_unobserved, view->binary->functions.count, err));
	TRY(find_unobserved(view, profile, is_unobserved, err));
	TRY(ALLOCATE(of_copies, sources->copies.count, err));
	for (size_t i = 0; i < sources->copies.count; i++) {
		const struct source_copy *copy = &sources->copies.items[i];
		of_copies[i] = judge_copy(view, copy, of_functions[copy->function],
					  is_unobserved[copy->function]);
	}
	/* Jumps may lead into a copy past its entry. What ran inside it shows that it did. */
	for (size_t i = sources->copies.count; i--;) {
		uint32_t caller = sources->copies.items[i].caller;
		if (of_copies[i] == OUTCOME_RAN && caller != NO_INDEX &&
		    source_copy_is_inlined(&sources->copies.items[caller]))
			of_copies[caller] = OUTCOME_RAN;
	}
	*out = TAKE(of_copies);
	return OF_OK;
}
