/* Writes an order in the portable form, or in a linker's own. */
#ifndef ORDER_WRITE_H
#define ORDER_WRITE_H

#include <stdio.h>

#include "linker/map.h"
#include "order/data.h"
#include "order/planned_parts.h"

struct write_request {
	const struct binary *binary;
	const index_array *functions; /* in order */
	const char *linker;	      /* as typed after --linker; NULL for the portable form */
	const char *map_path; /* a link map of the binary, for exact section names; or NULL */
	/* In the portable form, list a name for each static that has it, as cygprofile does. */
	bool repeats_names;
	const struct warnings *warnings;
	const struct resolved_data *data; /* or NULL */
	const planned_part_array *parts;  /* or NULL */
};

enum of_status order_write(const struct write_request *request, FILE *file, struct of_error *err);

/* For a file that the caller frames. */
struct entry_printer {
	FILE *file;
	enum entry_form form;
	const char *opening, *closing; /* of a statement, around its section */
	const char *binary_path;       /* for warnings */
	const struct warnings *warnings;
};

void order_print_entry(const struct entry_printer *printer, const char *name);

#endif
