/* A binary's names by their keys. Each part is built when it is first asked for. */
#ifndef NAMES_LOOKUP_KEY_INDEX_H
#define NAMES_LOOKUP_KEY_INDEX_H

#include "base/groups.h"
#include "base/key_sort.h"
#include "names/lookup/keys.h"
#include "names/short_forms.h"

typedef ARRAY(const struct name_use *) use_array;

struct key_index {
	const struct binary *binary;		   /* the only member to set */
	struct groups by_rule[RULE_DEMANGLED + 1]; /* of indexes into binary->uses */
	struct groups by_short_form;		   /* for RULE_DEMANGLED, if no whole form fits */
	bool is_built[RULE_DEMANGLED + 1];
	/* The C++ names, by a digest of key_of_scope(). A scope is demangled on demand. */
	ARRAY(struct keyed_index) scopes;
	uint8_t *expanded_rules; /* by a scope's first item: a bit for each rule */
	struct short_forms forms;
	struct key_maker keys;
};

/*
 * Fills in an empty @uses with the names that have the key of @name, by rising address.
 * One may be there twice.
 */
enum of_status key_index_collect(struct key_index *index, enum match_rule rule, const char *name,
				 use_array *uses, struct of_error *err);

/* Whether the binary has @name under some suffix. */
enum of_status key_index_has_suffixed(struct key_index *index, const char *name, bool *out,
				      struct of_error *err);
/* The same, or without any. */
enum of_status key_index_has_family(struct key_index *index, const char *name, bool *out,
				    struct of_error *err);

void key_index_deinit(struct key_index *index);

#endif
