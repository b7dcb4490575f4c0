/* What the user and the kernel tell the runtime. */
#ifndef RUNTIME_SETTINGS_H
#define RUNTIME_SETTINGS_H

#include <limits.h>

#include "runtime/system.h"

enum mode {
	MODE_UNSET,
	MODE_OFF,
	MODE_FIRST_CALLS,
	MODE_FULL,
};

struct settings {
	enum mode mode;
	char directory[PATH_MAX];
	uint64_t size_limit; /* in bytes */
	const void *vdso;
	uintptr_t entry_point; /* of the executable */
	uint32_t image;	       /* changes with each exec */
};

#pragma GCC visibility push(hidden)

/* Fills in zeroed @settings. If they are unusable, it says why and sets MODE_OFF. Hold the lock. */
void of_rt_read_settings(struct settings *settings);

#pragma GCC visibility pop

#endif
