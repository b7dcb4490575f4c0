/* A file that is recorded, and the state of its traps, which all processes share. */
#ifndef RUN_RECORD_TRACEE_TARGET_H
#define RUN_RECORD_TRACEE_TARGET_H

#include "run/record/system/proc.h"
#include "run/record/system/processor.h"
#include "sites/sites.h"

enum trap_state {
	TRAP_WAITING,  /* the site has not been reached */
	TRAP_DEFERRED, /* nor has the site that it depends on, so no process has this trap */
	TRAP_REACHED,  /* other processes may still have the trap */
	TRAP_NONE,     /* the site never gets one */
};

/* What the recorder keeps for a site. */
struct trap {
	uint8_t state;
	bool was_set; /* in some process, so that `original` is known */
	uint8_t original[LONGEST_INSTRUCTION];
};

struct target {
	struct binary *binary; /* NULL if the file cannot be recorded */
	struct site_list *list;
	struct trap *traps; /* by site */
	const char *path;
	uint32_t module; /* in the trace's catalog, or NO_INDEX until it is armed */
	bool is_library;
	bool borrows_names; /* from the file, which cannot change while a process executes it */
	struct mapped_file file; /* known once it is armed */
	size_t unarmed;
	bool *touched_pages; /* of its read-only data, as far as the trace has them; or NULL */
};

/* Makes the dependents of @site due for a trap. */
static inline void target_release_dependents(struct target *target, uint32_t site)
{
	for (size_t next = 1; next <= target->list->sites.items[site].dependents; next++)
		if (target->traps[site + next].state == TRAP_DEFERRED)
			target->traps[site + next].state = TRAP_WAITING;
}

#endif
