/* Whether each copy of a source function ran, inlined or not. */
#ifndef ANALYSIS_COVERAGE_COPY_STATES_H
#define ANALYSIS_COVERAGE_COPY_STATES_H

#include "analysis/coverage/coverage.h"
#include "binary/source_functions.h"

/* Each allocates *@out, by copy of @functions, which are those of the module's or build's binary.
 */
enum of_status copy_states_in_module(struct profile *profile, const struct coverage_module *module,
				     const struct source_functions *functions, enum run_state **out,
				     struct of_error *err);
enum of_status copy_states_in_test(struct profile *profile, const struct recorded_build *build,
				   const struct source_functions *functions, enum run_state **out,
				   struct of_error *err);

#endif
