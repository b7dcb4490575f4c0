/* A rule's key is what is left of a name without the part that the rule lets change. */
#ifndef NAMES_LOOKUP_KEYS_H
#define NAMES_LOOKUP_KEYS_H

#include "base/text.h"
#include "names/demangle.h"
#include "names/lookup/match.h"
#include "names/symbol.h"

/* Zeroed, it is ready. */
struct key_maker {
	text_buffer key;	 /* the result; empty if the rule is not for such a name */
	struct parsed_name name; /* the one that it was made from */
	text_buffer stem, expanded;
};

void key_maker_deinit(struct key_maker *maker);

/* RULE_NONE keeps the whole name. For RULE_DEMANGLED, @name is the demangled one. */
enum of_status key_make(struct key_maker *maker, enum match_rule rule, const char *name,
			struct of_error *err);

/* The second key for RULE_SUFFIX of a name that may be a mangled C static. */
enum of_status key_make_c_static(struct key_maker *maker, const char *name, struct of_error *err);

/* A key that the clones of a function share, and its overloads do not. */
enum of_status key_make_signature(struct key_maker *maker, const char *name, struct of_error *err);

/*
 * A part of a C++ name that is quick to find and that a change of parameters leaves alone. It lets
 * a search demangle a few names instead of all.
 */
const char *key_of_scope(const char *name, size_t *length);

#endif
