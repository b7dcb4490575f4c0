/* The details of a profile (see trace/event.h), as far as their addresses hold in one binary. */
#ifndef PROFILE_MODULE_DETAILS_H
#define PROFILE_MODULE_DETAILS_H

#include "profile/profile.h"

typedef ARRAY(struct stretch) stretch_array;

struct module_details {
	bool *addresses_hold; /* by module of the catalog: it is chosen, and is this very build */
	stretch_array unwatched, inlined; /* of all runs */
};

/* Fills in zeroed @details. @is_chosen is by module. @binary is NULL if there is no real one. */
enum of_status module_details_init(struct module_details *details, const struct profile *profile,
				   const bool *is_chosen, const struct binary *binary,
				   struct of_error *err);
void module_details_deinit(struct module_details *details);

/* Whether some run would not have noticed a function or an inlined copy that starts at @address. */
bool module_details_is_unwatched(const struct module_details *details, uint64_t address);
/* Whether some run saw the inlined copies that start at @address. */
bool module_details_has_inlined(const struct module_details *details, uint64_t address);

#endif
