/* The merged first-call list. */
#ifndef ANALYSIS_FUNCTION_LIST_H
#define ANALYSIS_FUNCTION_LIST_H

#include "profile/module_profile.h"

struct listed_function {
	const struct function *function;
	const struct module *module;
	const struct binary *binary; /* the one that `function` belongs to, if it is open */
	const struct sighting *sighting;
};

typedef ARRAY(struct listed_function) function_list;

/* With a @view, its binary's functions; with NULL, those of every module. It borrows from both. */
enum of_status function_list_make(const struct profile *profile, const struct module_profile *view,
				  function_list *list, struct of_error *err);

#endif
