/* Finds the functions that a name means. match.c explains how. */
#ifndef NAMES_LOOKUP_MATCH_H
#define NAMES_LOOKUP_MATCH_H

#include "binary/binary.h"

enum match_outcome {
	MATCH_EXACT,
	MATCH_REPAIRED,
	MATCH_AMBIGUOUS, /* instances are all given; of overloads, none is */
	MATCH_GONE,
};

/* How a name was repaired, or which repair found no single answer. */
enum match_rule {
	RULE_NONE,
	RULE_SUFFIX,
	RULE_VERSION,
	RULE_RUST_HASH,
	RULE_PARAMETERS,
	RULE_DEMANGLED,
};

struct match {
	enum match_outcome outcome;
	const uint32_t *functions; /* rising indexes; valid until the next search */
	size_t count;		   /* 0 if there is no answer */
	enum match_rule rule;
	/* Answers with several functions and the same identity have the same ones. Otherwise 0. */
	uint32_t identity;
};

struct match_options {
	const struct binary *old_binary; /* the build that the names come from, or NULL */
	bool exact_only;		 /* names mean what they mean to a linker */
	/*
	 * A person chose the names. So a short one means all its overloads, and a function with
	 * other parameters never stands in for the one that is named.
	 */
	bool as_typed;
	bool same_kind_only; /* a clone is not repaired into its original, nor the reverse */
};

struct matcher;

/* The binaries must outlive the matcher. */
enum of_status matcher_create(const struct binary *binary, const struct match_options *options,
			      struct matcher **out, struct of_error *err);
void matcher_free(struct matcher *matcher);
DEFINE_AUTO(matcher)

/*
 * Says that the old build had @function, so that no other is repaired into it. Call it before the
 * first search, for all that will be searched for. The names must outlive the matcher.
 */
enum of_status matcher_add_old(struct matcher *matcher, const struct function *function,
			       struct of_error *err);
enum of_status matcher_add_old_name(struct matcher *matcher, const char *name,
				    struct of_error *err);

/*
 * @wanted needs only its aliases. Its file, size and address, where known, tell same-named statics
 * apart; without them a name means every function that has it.
 */
enum of_status matcher_find(struct matcher *matcher, const struct function *wanted,
			    struct match *out, struct of_error *err);
/* The same for a function of which only the name is known. */
enum of_status matcher_find_name(struct matcher *matcher, const char *name, struct match *out,
				 struct of_error *err);

/* As reports show them: "repaired", "rust_hash". RULE_NONE gives NULL. */
const char *match_outcome_name(enum match_outcome outcome);
const char *match_rule_name(enum match_rule rule);

#endif
