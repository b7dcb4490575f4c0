/*
 * Functions that a compiler makes after it has instrumented the others, so that an instrumented
 * program cannot log them: pieces of code that it has outlined, and the versions and the resolver
 * of a `target_clones` function.
 *
 * Nothing in a trace says that it came from instrumentation. So a run is taken to be blind to
 * outlined code if it shows none at all, and to a function's versions if it shows neither one of
 * them nor the resolver.
 */
#ifndef PROFILE_UNSEEN_CODE_H
#define PROFILE_UNSEEN_CODE_H

#include "profile/module_profile.h"

/* For laying out code: puts what a blind run may have used after its caller, with a warning. */
enum of_status unseen_code_add(struct module_profile *view, const struct warnings *warnings,
			       struct of_error *err);

/* For coverage, where what only may have run does not count: just a warning. */
enum of_status unseen_code_warn(const struct module_profile *view, const struct warnings *warnings,
				struct of_error *err);

#endif
