/* Visits the entries of a compilation unit that can describe code, each before its children. */
#ifndef BINARY_DWARF_WALK_H
#define BINARY_DWARF_WALK_H

#include "binary/dwarf/debug_info.h"

#define WALK_DEPTH_LIMIT 1024

/* Set `info` and `unit`, and zero the rest. */
struct walk {
	struct debug_info *info;
	Dwarf_Die unit;

	Dwarf_Die entry; /* the one being visited */
	unsigned tag;
	size_t depth;			  /* 1 for a child of the unit */
	Dwarf_Die path[WALK_DEPTH_LIMIT]; /* the entry's ancestors below the unit, and itself */
};

void walk_deinit(struct walk *walk);

/*
 * Moves to the next function, inlined copy, or scope that may hold one. It passes over the children
 * of the present entry unless @enters. False at the end of the unit.
 */
bool walk_next(struct walk *walk, bool enters);

#endif
