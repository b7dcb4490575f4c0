/*
 * A traced thread is woken by the signals that it ignores, and by the recorder. The kernel then
 * restarts most system calls, but fails a few with EINTR. These functions restart those too.
 */
#ifndef RUN_RECORD_TRACEE_INTERRUPTION_H
#define RUN_RECORD_TRACEE_INTERRUPTION_H

#include "run/record/tracee/tasks.h"

/* At a signal or a pause. If a handler runs, the call fails as it would have. */
void interruption_undo(struct task *task);
/* At the start or end of a system call. */
void interruption_note_call(struct task *task, const struct registers *call);

#endif
