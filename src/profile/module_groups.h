/*
 * Loops over the files that a profile loaded. The modules with one path or one build id are one
 * file, however many runs, copies and builds of it there were.
 *
 *   TRY(module_groups_init(&groups, profile, err));
 *   while (module_groups_next(&groups))
 *           if (groups.ran) ... (struct module_choice){.modules = groups.chosen} ...
 */
#ifndef PROFILE_MODULE_GROUPS_H
#define PROFILE_MODULE_GROUPS_H

#include "profile/profile.h"

struct module_groups {
	uint32_t count;
	bool has_unnamed; /* functions ran whose file no trace names; they are in every group */
	bool *chosen;	  /* by module: whether it is in the group at hand */
	bool ran;	  /* whether any code of that group did */

	const struct profile *profile;
	uint32_t *leader; /* by module: an earlier one of its group, itself, or NO_INDEX */
	uint32_t next;
};

/* Fills in zeroed @groups with the modules that have a file and match the user's pattern. */
enum of_status module_groups_init(struct module_groups *groups, const struct profile *profile,
				  struct of_error *err);
void module_groups_deinit(struct module_groups *groups);

/* Moves on to the next group, if there is one. */
bool module_groups_next(struct module_groups *groups);

#endif
