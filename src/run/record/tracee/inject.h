/* Makes a stopped thread carry out system calls. */
#ifndef RUN_RECORD_TRACEE_INJECT_H
#define RUN_RECORD_TRACEE_INJECT_H

#include "run/record/tracee/tasks.h"

/* A signal action written below the thread's stack pointer, for a system call to read. */
struct stacked_action {
	uint64_t address;
	struct kernel_action covered;
};

bool stacked_action_put(struct stacked_action *stacked, const struct task *task,
			const struct registers *registers, const struct kernel_action *action);
void stacked_action_remove(const struct stacked_action *stacked, const struct task *task);

/* Runs the call that @task has entered to its end. If it is killed first, *@alive is false. */
enum of_status task_finish_call(struct tasks *tasks, const struct task *task, bool *alive,
				struct of_error *err);

struct injection {
	enum call_kind call;
	uint64_t arguments[4];
	int signal;	       /* that the task is stopped for, which becomes pending again; or 0 */
	uint64_t loop_address; /* where processor.advice_loop has been put, to run that; or 0 */
	int64_t result;	       /* set by the call */
};

/*
 * Has @task, stopped outside any system call, make one, and puts it back as it was. Resume it with
 * no signal.
 */
enum of_status inject_call(struct tasks *tasks, struct task *task, struct injection *injection,
			   bool *alive, struct of_error *err);

#endif
