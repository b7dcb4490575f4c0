/* What comes along with a listed function: its family, and whatever shares one of its names. */
#ifndef ORDER_RELATIVES_H
#define ORDER_RELATIVES_H

#include "base/groups.h"
#include "base/text.h"
#include "order/resolve.h"

struct relatives {
	const struct binary *binary;
	const struct resolve_options *options;
	bool *is_listed;    /* by function */
	bool *stands_alone; /* by function: a part that the order places, and its function does not
			     */
	bool *name_is_followed; /* by the first use of a name */
	struct groups clones;	/* functions with a suffix, by their name without it */
	bool *family_is_followed;
	struct matcher *backwards; /* into the old binary, for CLONES_NEW */
	index_array batch;
	text_buffer original;
};

/* Fills in a zeroed @relatives. */
enum of_status relatives_init(struct relatives *relatives, const struct binary *binary,
			      const struct resolve_options *options, struct of_error *err);
void relatives_deinit(struct relatives *relatives);

/*
 * Appends @function and its relatives, less those already listed, by rising address and each with
 * its blocks. Whichever of them comes first, the result is the same: that is why patching twice
 * equals patching once.
 */
enum of_status relatives_add(struct relatives *relatives, uint32_t function, index_array *functions,
			     struct of_error *err);

#endif
