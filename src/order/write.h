/* Writes an order in the portable form, or in a linker's own. */
#ifndef ORDER_WRITE_H
#define ORDER_WRITE_H

#include <stdio.h>

#include "linker/map.h"

struct write_request {
	const struct binary *binary;
	const index_array *functions; /* in order */
	const char *linker;	      /* as typed after --linker; NULL for the portable form */
	const char *map_path;	    /* a link map of the binary, for exact section names; or NULL */
	const struct link_map *map; /* the same, for a caller that has read it */
	const char *exclusion; /* to go before the section in each statement of a script; or NULL */
	const struct warnings *warnings;
};

enum of_status order_write(const struct write_request *request, FILE *file, struct of_error *err);

/* For a script that the caller frames: only the entries. */
enum of_status order_write_entries(const struct write_request *request, enum entry_form form,
				   FILE *file, struct of_error *err);

#endif
