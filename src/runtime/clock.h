/* CLOCK_MONOTONIC, through the kernel's vDSO, since the program may replace clock_gettime(). */
#ifndef RUNTIME_CLOCK_H
#define RUNTIME_CLOCK_H

#include "runtime/system.h"

#pragma GCC visibility push(hidden)

/* @vdso may be NULL: then each reading is a system call. */
void of_rt_clock_init(const void *vdso);
/* In nanoseconds. */
uint64_t of_rt_now(void);

#pragma GCC visibility pop

#endif
