/*
 * Keeps SIGTRAP as the program set it. When a thread meets a trap with the signal blocked or
 * ignored, the kernel unblocks it and resets its handler before the recorder hears of it. So the
 * recorder follows each thread's mask and each process's action, and puts them back.
 *
 * Each function that takes @tasks resumes the task.
 */
#ifndef RUN_RECORD_TRACEE_TRAP_SIGNAL_H
#define RUN_RECORD_TRACEE_TRAP_SIGNAL_H

#include <signal.h>

#include "run/record/tracee/tasks.h"

/* What is left of @action after execve(), or after a clone that clears the handlers. */
struct kernel_action trap_action_without_handler(const struct kernel_action *action);
/* Takes over what the kernel has, for a process that was not followed until now. */
void trap_signal_note_ignored(struct task *task);

/* Call it at every stop. */
void trap_signal_refresh_mask(struct task *task);
/* For a task that is entering rt_sigprocmask or rt_sigreturn. */
void trap_signal_follow_mask(struct task *task, const struct registers *call);
/* For a task that is entering rt_sigaction for SIGTRAP. */
enum of_status trap_signal_follow_action(struct tasks *tasks, struct task *task,
					 const struct registers *call, struct of_error *err);

/* For a task that is entering tkill or tgkill for SIGTRAP. */
enum of_status trap_signal_follow_send(struct tasks *tasks, struct task *task,
				       const struct registers *call, struct of_error *err);

/* After one of the recorder's traps. With @carries_signal, a real SIGTRAP was merged with it. */
enum of_status trap_signal_undo(struct tasks *tasks, struct task *task, bool carries_signal,
				struct of_error *err);
/* At a pause, for a task whose action is unsure. */
enum of_status trap_signal_check_action(struct tasks *tasks, struct task *task,
					struct of_error *err);
/* Passes on a signal of the program's own, SIGTRAP or not. */
enum of_status trap_signal_deliver(struct tasks *tasks, struct task *task, const siginfo_t *info,
				   struct of_error *err);

#endif
