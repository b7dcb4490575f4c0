/*
 * The addresses whose first call is in the log. The set may forget, which only repeats a record,
 * so it needs no lock. Its pages take memory only once they are touched.
 */
#ifndef RUNTIME_SEEN_H
#define RUNTIME_SEEN_H

#include "runtime/system.h"

#define SEEN_SLOTS ((size_t)1 << 21)
#define SEEN_GRAIN 16 /* the usual alignment of functions */

#pragma GCC visibility push(hidden)

extern uintptr_t of_rt_seen[SEEN_SLOTS];

/* True for nearly every member: in 32 MiB of aligned functions, no two share a first slot. */
static inline bool seen_at_once(uintptr_t address)
{
	return __atomic_load_n(&of_rt_seen[address / SEEN_GRAIN % SEEN_SLOTS], __ATOMIC_RELAXED) ==
	       address;
}

bool of_rt_has_seen(uintptr_t address);
void of_rt_add_seen(uintptr_t address);
void of_rt_forget_seen(uintptr_t start, size_t size);

#pragma GCC visibility pop

#endif
