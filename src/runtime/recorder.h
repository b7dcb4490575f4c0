/* Writes records. All of it may run in a signal handler, in malloc() and before constructors. */
#ifndef RUNTIME_RECORDER_H
#define RUNTIME_RECORDER_H

#include "runtime/format.h"
#include "runtime/settings.h"

#pragma GCC visibility push(hidden)

extern enum mode of_rt_mode;

/* The mode, after reading the settings and creating the log if this is the first call. */
enum mode of_rt_start(void);
/*
 * Call it only after of_rt_start() has given a mode that records. @site is code that called a hook.
 * It returns false, and logs nothing, if @address is in another module than that. Only an
 * entry has a @frame.
 */
bool of_rt_record(enum record_kind kind, uintptr_t address, uintptr_t site,
		  const struct frame_record *frame);
void of_rt_end_phase(void);

#pragma GCC visibility pop

#endif
