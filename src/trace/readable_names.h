/* What the catalog keeps for each binary, so that its names are demangled once for all traces. */
#ifndef TRACE_READABLE_NAMES_H
#define TRACE_READABLE_NAMES_H

#include <stdlib.h>

#include "names/lookup/key_index.h"

struct readable_names {
	struct key_index *index;
};

static inline enum of_status readable_names_init(struct readable_names *names,
						 const struct binary *binary, struct of_error *err)
{
	TRY(ALLOCATE(names->index, 1, err));
	names->index->binary = binary;
	return OF_OK;
}

static inline void readable_names_deinit(struct readable_names *names)
{
	if (names->index)
		key_index_deinit(names->index);
	free(names->index);
}

#endif
