/*
 * The namespaces, classes and functions around a function, to qualify its name. An entry does not
 * know its parent, so they are noted during the walk, for functions that lack a linkage name or a
 * line.
 */
#ifndef BINARY_DWARF_SCOPES_H
#define BINARY_DWARF_SCOPES_H

#include "base/arena.h"
#include "binary/dwarf/walk.h"

struct scopes {
	ARRAY(struct scope) items; /* by rising key */
};

void scopes_deinit(struct scopes *scopes);

/* Takes note of the function that @walk is at. Entries must come in order of their keys. */
enum of_status scopes_note(struct scopes *scopes, const struct walk *walk, struct of_error *err);

/* The key of the scope around the entry with this @key, if that was noted. */
bool scopes_find_parent(const struct scopes *scopes, uint64_t key, uint64_t *parent);

/* Puts the scopes of the entry with this @key before *@name, if it has any. */
enum of_status scopes_qualify(const struct scopes *scopes, struct debug_info *info, uint64_t key,
			      struct arena *arena, const char **name, struct of_error *err);

#endif
