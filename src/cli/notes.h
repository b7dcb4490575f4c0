/* Warnings that are printed once each, and kept for a report to repeat. */
#ifndef CLI_NOTES_H
#define CLI_NOTES_H

#include "base/array.h"
#include "base/id_table.h"

struct notes {
	struct warnings warnings; /* give this to the library */
	text_array list;
	bool lost_one; /* for lack of memory */

	struct id_table known;
	struct arena arena;
};

/* Fills in zeroed @notes, which must not move. */
void notes_init(struct notes *notes);
void notes_deinit(struct notes *notes);

#endif
