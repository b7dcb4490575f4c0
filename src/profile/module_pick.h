/* Which of a profile's modules the user means. Each function sets flags in @chosen, by module. */
#ifndef PROFILE_MODULE_PICK_H
#define PROFILE_MODULE_PICK_H

#include "names/lookup/match.h"
#include "profile/profile.h"

/* Those that match the request's pattern, if they are all builds of one file. */
enum of_status modules_pick_by_name(const struct profile *profile,
				    const struct trace_request *request, bool *chosen,
				    struct of_error *err);

/* In each run, the one that the request's binary is a build of: by build id, name or content. */
enum of_status modules_pick_by_binary(const struct profile *profile,
				      const struct trace_request *request, struct matcher *matcher,
				      bool *chosen, struct of_error *err);

#endif
