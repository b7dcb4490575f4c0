/*
 * Chooses among siblings, the functions whose names have one key, by code, size and source file.
 * Each set of siblings is indexed once by every piece of evidence, so that a choice among thousands
 * costs a few look-ups.
 */
#ifndef NAMES_LOOKUP_CHOOSER_H
#define NAMES_LOOKUP_CHOOSER_H

#include "names/lookup/fingerprint.h"
#include "names/lookup/old_build.h"

/* The functions that some evidence selects. It lives as long as the chooser. */
struct choice {
	const uint32_t *functions; /* rising */
	uint32_t count;
	uint64_t number;    /* no other choice has it; never 0 */
	uint32_t originals; /* how many of them are no clones */
	bool by_code;
	bool has_versions;
	bool has_overloads; /* of C++; set only by the rules that can meet them */
};

struct question {
	enum match_rule rule;
	const char *name;
	const struct function *old; /* as much as is known */
	uint32_t old_index;	    /* in the old binary, or NO_INDEX */
	bool same_kind_only;
};

struct chooser {
	struct key_index index;
	struct old_build old;
	struct fingerprints prints, old_prints;
	bool compares_code;

	struct id_table sets; /* of siblings, by rule and key */
	struct id_table old_evidence;
	struct groups selections;	      /* by evidence: indexes into the binary's uses */
	ARRAY(const struct choice *) choices; /* by selection; NULL until it is asked for */
	struct key_maker keys;
	struct arena arena;
};

/* Fills in a zeroed @chooser. @old_binary may be NULL. */
void chooser_init(struct chooser *chooser, const struct binary *binary,
		  const struct binary *old_binary);
void chooser_deinit(struct chooser *chooser);

/* *@out is NULL if no function can be the one. */
enum of_status chooser_ask(struct chooser *chooser, const struct question *question,
			   const struct choice **out, struct of_error *err);

/* A choice of just @function, if that is one of @choice. Otherwise *@choice stays as it is. */
enum of_status chooser_narrow(struct chooser *chooser, const struct choice **choice,
			      uint32_t function, struct of_error *err);

/* Where @choice holds @function, or NULL. */
const uint32_t *choice_find(const struct choice *choice, uint32_t function);

#endif
