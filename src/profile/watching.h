/*
 * What a recording can tell below and beside a function's first call. It knows only what it
 * watched: `record` looks at inlined copies only when asked, and may have had to leave some code
 * alone.
 */
#ifndef PROFILE_WATCHING_H
#define PROFILE_WATCHING_H

#include "binary/source_functions.h"
#include "profile/module_profile.h"

/* For several runs or copies, the highest holds. */
enum outcome {
	OUTCOME_DID_NOT_RUN,
	OUTCOME_UNKNOWN, /* it may have run, and the recording would not have noticed */
	OUTCOME_RAN,
};

/* Gives an enum outcome for each function of the view's binary. Release *@out with free(). */
enum of_status outcomes_of_functions(const struct module_profile *view, uint8_t **out,
				     struct of_error *err);

/*
 * The same for each copy in @sources, which are those of the view's binary. An inlined copy that
 * was not watched, or was watched in another build, is unknown if the function that holds it ran.
 */
enum of_status outcomes_of_copies(const struct module_profile *view, const struct profile *profile,
				  const struct source_functions *sources, uint8_t **out,
				  struct of_error *err);

#endif
