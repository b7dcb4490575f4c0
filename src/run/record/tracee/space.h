/*
 * The memory of a process, and where the targets are in it. Threads and vfork children share one.
 *
 * Forked processes share their pages of code until one is written to. So a process is written to
 * when it meets a trap itself, and otherwise only where that saves work for many.
 */
#ifndef RUN_RECORD_TRACEE_SPACE_H
#define RUN_RECORD_TRACEE_SPACE_H

#include "run/record/tracee/patch.h"

struct space {
	unsigned users;	      /* tasks */
	unsigned children;    /* spaces whose origin it is; they keep it when it has no user */
	struct space *origin; /* what it was forked from, or an ancestor of that; or NULL */
	pid_t family;	      /* the process whose execve() it descends from */
	int descriptor;	      /* see remote_open() */
	bool is_closed;
	uint64_t vdso;
	ARRAY(struct mapped_code) mapped;

	/* For recording data; see single_pages.h. */
	int fault_descriptor; /* or -1 */
	uint64_t added_mappings;
	bool was_read_at_exit;
};

/* For a stopped @thread. With a @parent, the new space is a copy of that, as after fork(). */
enum of_status space_create(pid_t thread, struct space *parent, struct space **out,
			    struct of_error *err);
void space_release(struct space *space);

/* Notes that @mapping holds code of @target. The ranges that this adds come last in `mapped`. */
enum of_status space_place(struct space *space, struct target *target,
			   const struct mapping *mapping, bool is_library, struct of_error *err);
/* Drops the libraries that were in a range where other code has been mapped. */
void space_forget(struct space *space, uint64_t start, uint64_t end);
/* For a range that has been unmapped or covered. A program can put a copy of its code there. */
void space_doubt(struct space *space, uint64_t start, uint64_t end);

/* Whether the recorder may have put a trap at @address. */
bool space_find_site(const struct space *space, uint64_t address, struct site_address *out);
/* Whether a site at @address could take no trap, and has not been reached. */
bool space_find_unarmed_site(const struct space *space, uint64_t address, struct site_address *out);
/* Clears @site in the processes that @space descends from, unless it is in a library. */
void space_clear_in_ancestors(const struct space *space, const struct site_address *site,
			      bool arm_dependents);

bool space_has_living_ancestor(const struct space *space);
/* Removes the traps while the process runs. Any that stay go when a thread meets them. */
void space_disarm(const struct space *space, pid_t thread);

#endif
