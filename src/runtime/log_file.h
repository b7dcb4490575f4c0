/*
 * The log file. It is a shared mapping, so what is stored survives SIGKILL, _exit() and exec, and
 * forked children go on writing to it.
 */
#ifndef RUNTIME_LOG_FILE_H
#define RUNTIME_LOG_FILE_H

#include "runtime/format.h"
#include "runtime/settings.h"

#pragma GCC visibility push(hidden)

/* On failure it says why. Hold the lock. */
bool of_rt_create_log(const struct settings *settings);

/*
 * A zeroed block with its time set, or NULL once the log has stopped. Times never fall from one
 * block to the next, so a reader can merge threads in one pass. It takes no lock.
 */
struct log_block *of_rt_claim_block(void);

/* Marks the log as one that has entries and exits. */
void of_rt_note_calls(void);

/* Marks the log as incomplete, and says why unless another thread or process has. */
void of_rt_stop_log(enum log_flag reason, const char *problem, long error, const char *advice);

#pragma GCC visibility pop

#endif
