/*
 * Which file an address belongs to. This reads /proc/self/maps, because dl_iterate_phdr() takes a
 * lock that a signal handler or a forked child may never get. Hold the runtime's lock for all of
 * it.
 */
#ifndef RUNTIME_MAPPINGS_H
#define RUNTIME_MAPPINGS_H

#include "runtime/format.h"
#include "runtime/system.h"

struct mapping {
	uintptr_t start, end;
	uint64_t offset, inode;
	bool readable;
	const char *path; /* valid until the next mapping is read */
};

#pragma GCC visibility push(hidden)

/* Returns 0 or a negative errno. */
long of_rt_open_mappings(void);
bool of_rt_next_mapping(struct mapping *mapping);
void of_rt_close_mappings(void);

/* Fills in a zeroed @module for the code at @address. Returns 0 or a negative errno. */
long of_rt_describe_module(uintptr_t address, uintptr_t entry_point, struct logged_module *module,
			   uint64_t *inode);

#pragma GCC visibility pop

#endif
