/* The files that one process has mapped. Its threads share it. */
#ifndef TRACE_ADDRESS_SPACE_H
#define TRACE_ADDRESS_SPACE_H

#include "base/array.h"

struct mapping {
	uint64_t start, end;
	uint64_t origin; /* where the file's offset 0, or else its link address 0, would be */
	uint32_t file;
};

struct address_space {
	ARRAY(struct mapping) mappings; /* by rising address; they do not overlap */
	uint32_t layout;		/* changes with them, and is the same in a fresh copy */
	size_t users;
};

/* A copy of @model with one user. */
enum of_status address_space_copy(const struct address_space *model, struct address_space **out,
				  struct of_error *err);
/* Drops one user. NULL is allowed. */
void address_space_free(struct address_space *space);
DEFINE_AUTO(address_space)

/* Takes the place of whatever was there. A file of NO_INDEX leaves the range unmapped. */
enum of_status address_space_map(struct address_space *space, struct mapping mapping,
				 struct of_error *err);
/* NULL if nothing is mapped at @address. */
const struct mapping *address_space_find(const struct address_space *space, uint64_t address);

#endif
