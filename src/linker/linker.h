/* The linkers that the tool knows. */
#ifndef LINKER_LINKER_H
#define LINKER_LINKER_H

#include "binary/binary.h"

enum linker {
	LINKER_UNKNOWN,
	LINKER_BFD,
	LINKER_GOLD,
	LINKER_LLD,
	LINKER_MOLD,
};

/* As messages call it. */
const char *linker_name(enum linker linker);

/* The linker that made @binary. GNU ld leaves no mark, so it is LINKER_UNKNOWN. */
enum linker linker_of_binary(const struct binary *binary);

#endif
