/* What stays of a function when it is linked at another address and under another name. */
#ifndef NAMES_LOOKUP_FINGERPRINT_H
#define NAMES_LOOKUP_FINGERPRINT_H

#include "base/key_sort.h"
#include "names/lookup/code_scan.h"
#include "names/lookup/keys.h"

#define FINGERPRINT_DEPTH 3

struct fingerprint_memo {
	uint64_t name;
	uint64_t by_depth[FINGERPRINT_DEPTH + 1];
};

struct fingerprints {
	const struct binary *binary;   /* the only member to set; see code_can_be_scanned() */
	struct fingerprint_memo *memo; /* by function; 0 until it is asked for */
	/* The pointers that the loader fills in: their addresses, sorted, and their values. */
	ARRAY(struct keyed_index) pointers;
	address_array pointer_values;
	struct key_maker keys;
};

/*
 * Depth 0 is the code alone. Each further depth adds the strings that the function uses, and the
 * names and fingerprints of those that it calls.
 */
enum of_status fingerprint_of(struct fingerprints *prints, uint32_t function, unsigned depth,
			      uint64_t *out, struct of_error *err);
/* The code, its strings and the names that it calls, whatever code stands behind those names. */
enum of_status fingerprint_with_names(struct fingerprints *prints, uint32_t function, uint64_t *out,
				      struct of_error *err);
/* The function at a target of code_scan(), or that a pointer there leads to; or NO_INDEX. */
uint32_t fingerprints_callee(const struct fingerprints *prints, uint64_t target);
void fingerprints_deinit(struct fingerprints *prints);

#endif
