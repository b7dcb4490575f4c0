/* Finds, in one build, a function that is known from another. */
#ifndef BINARY_MATCH_H
#define BINARY_MATCH_H

#include "binary/binary.h"

enum match_outcome {
	MATCH_EXACT,
	MATCH_REPAIRED,
	MATCH_AMBIGUOUS,
	MATCH_GONE,
};

struct match {
	enum match_outcome outcome;
	const uint32_t *functions; /* indexes into the binary; valid until the next search */
	size_t count;		   /* 0 if there is no answer */
};

struct match_options {
	const struct binary *old_binary; /* the build that the names come from, or NULL */
	bool exact_only;
};

struct matcher;

/* The binaries must outlive the matcher. */
enum of_status matcher_create(const struct binary *binary, const struct match_options *options,
			      struct matcher **out, struct of_error *err);
void matcher_free(struct matcher *matcher);
DEFINE_AUTO(matcher)

/*
 * @wanted needs only its aliases. Its file, size and address, where known, tell same-named statics
 * apart; without them a name means every function that has it.
 */
enum of_status matcher_find(struct matcher *matcher, const struct function *wanted,
			    struct match *out, struct of_error *err);

#endif
