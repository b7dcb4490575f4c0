/* The files that may be one module of a trace, and how far each can be trusted. */
#ifndef BINDER_BINDING_H
#define BINDER_BINDING_H

#include "binary/binary.h"

enum {
	BUILDS_PER_MODULE = 2, /* the user's binary, and the file at the module's path */
};

struct build {
	const struct binary *binary; /* or NULL */
	bool is_named;		     /* by the user or by the trace, for this module */
	bool is_chosen;		     /* it is the user's binary, and is named */
	bool has_same_id, has_other_id;
	size_t agreed, disagreed; /* the reader counts the names that are, or are not, in place */
};

struct binding {
	struct build builds[BUILDS_PER_MODULE]; /* the likelier one first */
};

/* Whether the module's addresses are known to hold in the build. */
bool build_is_proven(const struct build *build);

/* The build to look the module's addresses up in, given the evidence so far; or NULL. */
const struct build *binding_trusted(const struct binding *binding);

#endif
