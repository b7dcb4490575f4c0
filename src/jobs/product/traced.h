/* The modules that ran in some traces, each with its name in an order directory. */
#ifndef JOBS_PRODUCT_TRACED_H
#define JOBS_PRODUCT_TRACED_H

#include "profile/profile.h"

struct traced_module {
	const struct module *module; /* the first of those that it stands for */
	/* One for each name that it ran under, by the rule of order_dir.h. Most have one. */
	text_array names;
	bool *chosen; /* for a module_choice; NULL if the user's binary picks the module */
};

struct traced_modules {
	ARRAY(struct traced_module) list; /* by first name */
	text_array nameless; /* the paths of files that ran, but that the traces have no names in */
	struct arena arena;
};

/*
 * Fills in zeroed @traced with those that match the user's pattern, or with the one that the user's
 * binary stands for. Different files with one name get directories in front of it, and one of
 * @warnings.
 */
enum of_status traced_modules_find(struct traced_modules *traced, const struct profile *profile,
				   const struct warnings *warnings, struct of_error *err);
void traced_modules_deinit(struct traced_modules *traced);

#endif
