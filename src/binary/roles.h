/*
 * Decides which symbols are no functions of their own, but stubs, tags or parts of a function.
 *
 * A name makes the claim, and the binary must bear it out. Otherwise a function that a user has
 * called `x.cold` or `__x_veneer` would drop out of coverage and of every check.
 *
 *   Claim                     Evidence
 *   `f.cold`                  there is a function `f`
 *   `f.__part.1`, `f.eh`      it is not exported, and there is a function `f`
 *   `__f_veneer`, `f$plt`     it is not exported, is small, and lies where linkers make stubs
 *   `f` beside `f.cfi`        it is a slot of a jump table
 *   `__cfi_f`                 it lies just before `f`, and holds padding and a type number
 */
#ifndef BINARY_ROLES_H
#define BINARY_ROLES_H

#include "binary/binary.h"

/* Code that has a name for which name_may_claim_role() holds. */
struct role_claim {
	uint32_t function;
	bool is_exported;
	bool has_only_part_names; /* not counting those of empty functions at its address */
};

typedef ARRAY(struct role_claim) role_claim_array;

/* Whether @code is the tag that kCFI puts before the function @next. */
bool code_is_type_tag(const struct binary *binary, const struct function *code,
		      const struct function *next);

/* Sets kinds and parents. The names must be indexed, and @claims be by rising address. */
enum of_status binary_settle_roles(struct binary *binary, const role_claim_array *claims,
				   struct of_error *err);

#endif
