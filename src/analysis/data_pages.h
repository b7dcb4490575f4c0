/*
 * The pages of read-only data that each run touches. An order hardly lowers their number. It brings
 * them together, so that the kernel's read-ahead fetches less around them.
 */
#ifndef ANALYSIS_DATA_PAGES_H
#define ANALYSIS_DATA_PAGES_H

#include "order/data.h"
#include "profile/touched_data.h"

struct run_data_pages {
	const struct run_header *header;
	uint64_t pages;
	uint64_t span;		 /* the pages from the first that it touches to the last */
	uint64_t unlisted_pages; /* those touched that hold an object which the order lacks */
};

struct data_pages {
	ARRAY(struct run_data_pages) runs; /* those that watched this build's data; often none */
	uint64_t section_pages;
	/* At most this many hold the listed and the nameless data after a link. 0 with no order. */
	uint64_t gathered_pages;
};

struct data_pages_request {
	const struct profile *profile;
	const bool *is_chosen; /* by module */
	const struct binary *binary;
	const struct resolved_data *listed; /* against that binary; or NULL */
	uint64_t page_size;
};

/* Fills in a zeroed @result, which borrows from the profile. */
enum of_status data_pages_count(const struct data_pages_request *request, struct data_pages *result,
				struct of_error *err);
void data_pages_deinit(struct data_pages *result);

#endif
