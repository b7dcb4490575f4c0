/*
 * A traced thread is woken by the signals that it ignores, and by the recorder. The kernel then
 * restarts most system calls, but fails a few with EINTR. These functions restart those too, by
 * putting the thread back on the instruction that makes the call. If a signal with a handler comes
 * before it is in the call again, the call fails after all, as it would have.
 */
#ifndef RUN_RECORD_TRACEE_INTERRUPTION_H
#define RUN_RECORD_TRACEE_INTERRUPTION_H

#include "run/record/tracee/tasks.h"

/* At a stop for @signal, or at a pause, with 0. */
void interruption_undo(struct task *task, int signal);
/* At the start or end of a system call. */
void interruption_note_call(struct task *task, const struct registers *call);
/* For a task that is entering rt_sigreturn. */
void interruption_note_return(struct task *task, const struct registers *call);

#endif
