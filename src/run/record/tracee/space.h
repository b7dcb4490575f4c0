/* The memory of a process, and the traps in it. Threads and vfork children share one. */
#ifndef RUN_RECORD_TRACEE_SPACE_H
#define RUN_RECORD_TRACEE_SPACE_H

#include "run/record/system/proc.h"
#include "run/record/targets.h"

/* Code of a target in memory. An address there is the link address plus @bias. */
struct mapped_code {
	struct target *target;
	uint64_t start, end, bias;
	uint64_t file_start; /* where the first byte of the file would be */
	bool is_library;     /* it can be unmapped, which the recorder does not see */
};

struct space {
	unsigned users;
	int memory; /* /proc/PID/mem, or -1 if the process may not be looked into */
	uint64_t vdso;
	bool keeps_library_traps; /* its threads could not be held, so each goes when it is met */
	ARRAY(struct mapped_code) mapped;
};

/* With a @parent, the new space is a copy of it, as after fork(). */
enum of_status space_create(pid_t thread, const struct space *parent, struct space **out,
			    struct of_error *err);
void space_release(struct space *space);

bool space_read(const struct space *space, uint64_t address, void *bytes, size_t length);
bool space_write(const struct space *space, uint64_t address, const void *bytes, size_t length);
/* A string that does not fit or cannot be read gives false. */
bool space_read_text(const struct space *space, uint64_t address, char *text, size_t size);

/* Drops the libraries that were in a range where a file has been mapped. */
void space_forget(struct space *space, uint64_t start, uint64_t end);
/* Notes that @mapping holds code of @target. With @arm, traps the sites that are waiting. */
enum of_status space_place(struct space *space, struct target *target,
			   const struct code_mapping *mapping, bool is_library, bool arm,
			   struct of_error *err);
/* Removes every trap, unless @thread has ended. None may be unmapping a library meanwhile. */
bool space_disarm(const struct space *space, pid_t thread);

struct site_address {
	struct mapped_code range;
	uint32_t index; /* in the list of the range's target */
	uint64_t address;
};

static inline struct trap *trap_at(const struct site_address *site)
{
	return &site->range.target->traps[site->index];
}

/* Whether the recorder may have put a trap at @address. */
bool space_find_site(const struct space *space, uint64_t address, struct site_address *out);
bool space_has_trap(const struct space *space, uint64_t address);
/*
 * Removes a trap. With @arm_dependents, those that are waiting get theirs first, so that no thread
 * of any process gets past a site whose dependents are not armed there.
 */
bool space_clear_site(const struct space *space, const struct site_address *site,
		      bool arm_dependents);
/* Clears the same site, wherever this space has it, unless it is in a library. */
void space_clear_copies(const struct space *space, const struct site_address *site,
			bool arm_dependents);

#endif
