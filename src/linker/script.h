/* Finds the place for ordered code in a user's own linker script. */
#ifndef LINKER_SCRIPT_H
#define LINKER_SCRIPT_H

#include <stdbool.h>
#include <stddef.h>

struct script_outline {
	bool only_inserts; /* it adds to the default script, and does not replace it */
	bool has_place;
	/*
	 * In the output section that takes `*(.text.*)`, the offset of the first statement that
	 * takes function sections by wildcard. What the script pins before that, and its symbols,
	 * stay put.
	 */
	size_t place;
};

struct script_outline script_outline_of(const char *text);

#endif
