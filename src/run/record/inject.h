/* Makes a stopped thread carry out system calls. */
#ifndef RUN_RECORD_INJECT_H
#define RUN_RECORD_INJECT_H

#include "run/record/tasks.h"

/* An action lent to the thread, in the unused part of its stack. */
struct loan {
	uint64_t address;
	struct kernel_action covered;
};

bool loan_begin(struct loan *loan, const struct task *task, const struct registers *registers,
		const struct kernel_action *action);
void loan_end(const struct loan *loan, const struct task *task);

/* Runs the call that @task has entered to its end. If it is killed first, *@alive is false. */
enum of_status task_finish_call(struct tasks *tasks, const struct task *task, bool *alive,
				struct of_error *err);

/*
 * Has @task, stopped outside any system call, make one, and puts it back as it was. The @signal
 * that it is stopped for, unless 0, becomes pending again. Resume it with no signal.
 */
enum of_status inject_call(struct tasks *tasks, const struct task *task, enum call_kind call,
			   const uint64_t arguments[4], int signal, bool *alive,
			   struct of_error *err);

#endif
