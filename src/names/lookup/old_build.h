/* What is known of the build that the names come from: its binary, or only some of its names. */
#ifndef NAMES_LOOKUP_OLD_BUILD_H
#define NAMES_LOOKUP_OLD_BUILD_H

#include "names/lookup/key_index.h"

struct old_name {
	const char *name;
	uint64_t size; /* 0 if it is not known */
};

struct old_build {
	struct key_index index; /* its binary may be NULL */
	ARRAY(struct old_name) names;

	struct id_table stems; /* of `names`, without their suffixes */
	bool has_counted_numbers, numbers_have_moved;
};

/* Whether @name, under any suffix, is among `names`. */
enum of_status old_build_lists(struct old_build *old, const char *name, bool *out,
			       struct of_error *err);
/* The same, or in the binary. */
enum of_status old_build_has(struct old_build *old, const char *name, bool *out,
			     struct of_error *err);

/*
 * LTO numbers clashing statics in link order. Whether enough of those names have another size in
 * @binary to say that the numbers were dealt out anew.
 */
bool old_build_has_other_numbers(struct old_build *old, const struct binary *binary);

void old_build_deinit(struct old_build *old);

#endif
