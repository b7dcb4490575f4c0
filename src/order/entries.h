/* What a linker must be given to move a list of functions: section names, or symbols. */
#ifndef ORDER_ENTRIES_H
#define ORDER_ENTRIES_H

#include "order/planned_parts.h"
#include "sections/sections.h"

/* Distinct names, in order. */
struct entries {
	text_array names;
	/* The program's functions that no entry can move, and the section of the first. */
	size_t left_out;
	struct input_section first_left_out;

	struct id_table seen;
	struct arena arena;
};

/* Stands among section names for the `.text` of crt1.o, which holds `_start`. */
extern const char entry_point_section[];

/*
 * Appends to @entries. If @sections have a map, what cannot move alone is left out.
 * @parts may be NULL.
 */
enum of_status entries_init(struct entries *entries, const struct sections *sections,
			    const index_array *functions, const planned_part_array *parts,
			    bool by_symbol, struct of_error *err);
void entries_deinit(struct entries *entries);

/* Appends @name, which it borrows, unless it is there. */
enum of_status entries_add(struct entries *entries, const char *name, struct of_error *err);
/* Appends each section that a compiler might give the function @name. */
enum of_status entries_add_guesses(struct entries *entries, const char *name, bool may_be_cold,
				   struct of_error *err);

#endif
