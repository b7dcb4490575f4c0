/* The merged first-call list. */
#ifndef ANALYSIS_FUNCTION_LIST_H
#define ANALYSIS_FUNCTION_LIST_H

#include "binary/source_lines.h"
#include "profile/module_profile.h"

struct listed_function {
	const struct function *function;
	const struct module *module;
	const struct binary *binary; /* the one that `function` belongs to, if it is open */
	const struct earliest_call *earliest;
	struct source_position source;
};

typedef ARRAY(struct listed_function) function_list;

/* With a @view, its binary's functions; with NULL, those of every module. It borrows from both. */
enum of_status function_list_make(const struct profile *profile, const struct module_profile *view,
				  function_list *list, struct of_error *err);

/*
 * Sets the sources, with strings in @arena. Where a row has no binary, it opens the module's file.
 * It warns of a module whose file cannot be read or has no debug information.
 */
enum of_status function_list_locate(function_list *list, struct profile *profile,
				    const struct trace_request *request, struct arena *arena,
				    struct of_error *err);

#endif
