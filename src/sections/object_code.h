/* Finds the code of an object file in a binary that it was linked into. */
#ifndef SECTIONS_OBJECT_CODE_H
#define SECTIONS_OBJECT_CODE_H

#include <gelf.h>

#include "sections/facts.h"

enum {
	NAMED_BY_START_FILE = 1 << 0,
	NAMED_BY_LIBRARY = 1 << 1,
};

struct object_search {
	struct facts *facts;
	uint8_t *named; /* by function: which objects have its name, whatever their code; or NULL */
	bool skips_function_sections;
	bool is_users; /* the object is not the toolchain's */
};

/*
 * Adds a row for each section of @elf that the binary holds, and @mark to `named`.
 * The rows borrow @object, which says where @elf is from.
 */
enum of_status object_search_run(struct object_search *search, Elf *elf, const char *object,
				 uint8_t mark, struct of_error *err);

#endif
