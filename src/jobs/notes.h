/* Warnings that are passed on once each, and kept for a report to repeat. */
#ifndef JOBS_NOTES_H
#define JOBS_NOTES_H

#include "base/array.h"
#include "base/id_table.h"

struct notes {
	struct warnings warnings; /* give this to the library */
	text_array list;
	bool lost_one; /* for lack of memory */

	const struct warnings *next;
	struct id_table known;
	struct arena arena;
};

/* Fills in zeroed @notes, which must not move. */
void notes_init(struct notes *notes, const struct warnings *next);
void notes_deinit(struct notes *notes);

#endif
