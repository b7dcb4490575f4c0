/*
 * The memory of a traced process. A descriptor for /proc/PID/mem stays bound to the memory that the
 * process had when it was opened, so it can never reach the wrong one. A thread's id is as certain
 * only while the thread is stopped, and so nothing else is ever used.
 */
#ifndef RUN_RECORD_SYSTEM_REMOTE_H
#define RUN_RECORD_SYSTEM_REMOTE_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/memory.h"

struct remote {
	int descriptor; /* or -1, if none could be spared */
	pid_t thread;	/* one that is stopped, or 0 */
};

/* Fails if the caller has too few descriptors left to follow even one process. */
enum of_status remote_check_descriptors(struct of_error *err);
/* Whether enough are left if this one, which has just been opened, is kept. */
bool remote_can_spare(int descriptor);

/*
 * A descriptor to keep, which goes on working if the process makes itself undumpable. Gives -1 near
 * the limit on descriptors, and also, with *@is_closed set, if this user may not look inside.
 */
int remote_open(pid_t thread, bool *is_closed);

/* These also fail if the process has been killed. */
bool remote_read(struct remote memory, uint64_t address, void *bytes, size_t length);
bool remote_write(struct remote memory, uint64_t address, const void *bytes, size_t length);
/* A string that does not fit gives false. */
bool remote_read_text(struct remote memory, uint64_t address, char *text, size_t size);

#endif
