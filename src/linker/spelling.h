/* Writes an order in the portable form, or in a linker's own. A spelling is one row of a table. */
#ifndef LINKER_SPELLING_H
#define LINKER_SPELLING_H

#include <stdio.h>

#include "linker/map.h"

struct spelling_request {
	const struct binary *binary;
	const index_array *functions; /* in order */
	const char *linker;	      /* as typed after --linker; NULL for the portable form */
	const char *map_path;	    /* a link map of the binary, for exact section names; or NULL */
	const struct link_map *map; /* the same, for a caller that has read it */
	const struct warnings *warnings;
};

/* The values of --linker, ending with NULL. */
extern const char *const spelling_names[];

enum of_status order_write(const struct spelling_request *request, FILE *file,
			   struct of_error *err);

/* For a script that the caller frames: one statement a line, with @exclusion before its section. */
enum of_status order_write_statements(const struct spelling_request *request, const char *exclusion,
				      FILE *file, struct of_error *err);

#endif
