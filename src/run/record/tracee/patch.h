/*
 * Puts traps into code in memory, and takes them out. It writes nothing where nothing changes, as
 * that would copy a page.
 */
#ifndef RUN_RECORD_TRACEE_PATCH_H
#define RUN_RECORD_TRACEE_PATCH_H

#include "run/record/system/remote.h"
#include "run/record/tracee/target.h"

/* Code of a target in memory. An address there is the link address plus @bias. */
struct mapped_code {
	struct target *target;
	uint64_t start, end, bias;
	uint64_t file_start; /* where the first byte of the file would be */
	bool is_library;     /* another file can take its place */
	bool is_doubtful; /* it may be gone, so it is written to only where a thread meets a trap */
	bool data_is_watched; /* see data_watch.h */
};

struct site_address {
	struct mapped_code range;
	uint32_t index; /* in the list of the range's target */
	uint64_t address;
};

static inline struct trap *trap_at(const struct site_address *site)
{
	return &site->range.target->traps[site->index];
}

/*
 * Traps the sites that are waiting, in code that has just been mapped. That is quicker to read from
 * the @file than from memory, so give its descriptor if it is certainly the mapped one, or else -1.
 */
bool patch_arm(struct remote memory, const struct mapped_code *range, int file);
void patch_disarm(struct remote memory, const struct mapped_code *range);

bool patch_has_trap(struct remote memory, uint64_t address);
/*
 * Removes one trap. With @arm_dependents, those that are waiting get theirs first, so that no
 * thread of any process gets past a site whose dependents are not armed there.
 */
bool patch_clear(struct remote memory, const struct site_address *site, bool arm_dependents);

#endif
