#include "jobs/notes.h"

#include <stdlib.h>
#include <string.h>

static enum of_status keep(struct notes *notes, const char *message)
{
	const char *copy;
	uint32_t id;
	TRY(arena_string(&notes->arena, message, &copy, NULL));
	TRY(id_table_add_text(&notes->known, copy, &id, NULL));
	return ARRAY_PUSH(notes->list, copy, NULL);
}

static void receive(void *context, const char *message)
{
	struct notes *notes = context;
	if (id_table_find_text(&notes->known, message) != NO_INDEX)
		return;
	warnings_add(notes->next, "%s", message);
	notes->lost_one |= keep(notes, message) != OF_OK;
}

void notes_init(struct notes *notes, const struct warnings *next)
{
	notes->next = next;
	notes->warnings = (struct warnings){receive, notes};
	notes->known.borrows_keys = true;
}

void notes_deinit(struct notes *notes)
{
	free(notes->list.items);
	id_table_deinit(&notes->known);
	arena_deinit(&notes->arena);
}
