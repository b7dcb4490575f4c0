/* Which of a profile's modules the user means, and their file. @chosen has a flag by module. */
#ifndef PROFILE_MODULE_PICK_H
#define PROFILE_MODULE_PICK_H

#include "names/lookup/match.h"
#include "profile/profile.h"

/* Whether those that ran and match the user's pattern have several names, and are not one build. */
bool modules_are_several(const struct profile *profile);

/* Whether code ran in several such files, even if they have one name or the traces no symbols. */
enum of_status modules_ran_in_several_files(const struct profile *profile, bool *answer,
					    struct of_error *err);

/* Those that ran and match the user's pattern, if they all have one name or are one build. */
enum of_status modules_pick_by_name(const struct profile *profile, bool *chosen,
				    struct of_error *err);

/* In each run, the one that is most like @binary, or else the one that has its functions. */
enum of_status modules_pick_like(const struct profile *profile, const struct binary *binary,
				 struct matcher *matcher, bool *chosen, struct of_error *err);

/* The first chosen module that names a file, or else the first chosen. */
uint32_t modules_leader(const struct profile *profile, const bool *chosen);

/* The binary of the first chosen module that has one, whichever build is at its path now. */
enum of_status modules_open(struct profile *profile, const bool *chosen, const struct binary **out,
			    struct of_error *err);

/* The recorded build, if it is at the leader's path or among the user's others; or NULL. */
enum of_status modules_open_recorded(struct profile *profile, const bool *chosen,
				     const struct binary **out, struct of_error *err);

#endif
