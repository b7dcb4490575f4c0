/* What a linker must be given to move a list of functions: section names, or symbols. */
#ifndef LINKER_ENTRIES_H
#define LINKER_ENTRIES_H

#include "linker/map.h"

struct entry_source {
	const struct binary *binary;
	const index_array *functions;
	const struct link_map *map; /* of the binary; or NULL */
};

/* Distinct names, in order. */
struct entries {
	text_array names;
	struct id_table seen;
	bool *is_listed; /* by function */
	/* The program's functions that have no section of their own, and the object of one. */
	size_t left_out;
	const char *left_out_object;
	struct arena arena;
};

/* Stands among section names for the `.text` of crt1.o, which holds `_start`. */
extern const char entry_point_section[];

/* Each fills in a zeroed @entries. Given a map, they leave out what cannot move alone. */
enum of_status entries_of_sections(const struct entry_source *source, struct entries *entries,
				   struct of_error *err);
enum of_status entries_of_symbols(const struct entry_source *source, struct entries *entries,
				  struct of_error *err);
void entries_deinit(struct entries *entries);

#endif
