/* A binary's names by their keys. Each part is built when it is first asked for. */
#ifndef NAMES_LOOKUP_KEY_INDEX_H
#define NAMES_LOOKUP_KEY_INDEX_H

#include "base/groups.h"
#include "base/key_sort.h"
#include "names/lookup/keys.h"

typedef ARRAY(const struct name_use *) use_array;

struct key_index {
	const struct binary *binary;		   /* the only member to set */
	struct groups by_rule[RULE_DEMANGLED + 1]; /* of indexes into binary->uses */
	bool is_built[RULE_DEMANGLED + 1];
	/* The C++ names, by a digest of key_of_scope(). A scope is demangled when it is asked for.
	 */
	ARRAY(struct keyed_index) scopes;
	bool *scope_is_expanded; /* by its first item */
	struct key_maker keys;
};

/* Appends the names that have the same key as @name. */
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
