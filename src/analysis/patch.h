/* How an order file fared when it was carried to a binary. */
#ifndef ANALYSIS_PATCH_H
#define ANALYSIS_PATCH_H

#include "analysis/decay.h"

struct patch_summary {
	const struct resolved_order *resolved;
	size_t by_outcome[MATCH_GONE + 1]; /* distinct names */
	/* Entries as written, repeats included, and those of them that mean a function. */
	size_t mentions, mentions_found;
	uint64_t bytes;	    /* of the functions in the result */
	struct decay decay; /* left for decay_measure() */
};

struct patch_summary patch_summarize(const struct resolved_order *resolved);

#endif
