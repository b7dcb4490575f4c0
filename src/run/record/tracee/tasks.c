#include "run/record/tracee/tasks.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

static size_t position_of(const struct tasks *tasks, pid_t id)
{
	return FIRST_WHERE(i, tasks->all.count, tasks->all.items[i]->id >= id);
}

struct task *tasks_find(const struct tasks *tasks, pid_t id)
{
	size_t position = position_of(tasks, id);
	bool found = position < tasks->all.count && tasks->all.items[position]->id == id;
	return found ? tasks->all.items[position] : NULL;
}

enum of_status tasks_add(struct tasks *tasks, pid_t id, pid_t process, struct task **out,
			 struct of_error *err)
{
	TRY(ARRAY_RESERVE(tasks->all, tasks->all.count + 1, err));
	struct task *task;
	TRY(ALLOCATE(task, 1, err));
	*task = (struct task){.id = id, .process = process, .mask_is_unknown = true};
	size_t position = position_of(tasks, id);
	struct task **slot = tasks->all.items + position;
	memmove(slot + 1, slot, (tasks->all.count++ - position) * sizeof *slot);
	*out = *slot = task;
	tasks->queue.threads = tasks->all.count;
	return OF_OK;
}

static void release_action(struct trap_action *action)
{
	if (action && --action->users == 0)
		free(action);
}

void tasks_remove(struct tasks *tasks, pid_t id)
{
	struct task *task = tasks_find(tasks, id);
	if (!task)
		return;
	size_t position = position_of(tasks, id);
	struct task **slot = tasks->all.items + position;
	memmove(slot, slot + 1, (--tasks->all.count - position) * sizeof *slot);
	tasks->queue.threads = tasks->all.count;
	space_release(task->space);
	release_action(task->action);
	free(task->last_opened);
	free(task);
}

/* One that has stopped on its way out takes no more signals. */
static void kill_stopped(pid_t id)
{
	kill(id, SIGKILL);
	ptrace(PTRACE_CONT, id, 0, 0);
}

static void kill_the_rest(struct tasks *tasks)
{
	/* The id of a task that has been reaped may already be another process's. */
	for (struct stop stop; stop_queue_take(&tasks->queue, &stop);) {
		if (WIFSTOPPED(stop.status))
			kill_stopped(stop.task);
		else
			tasks_remove(tasks, stop.task);
	}
	if (tasks->queue.none_left || tasks->all.count == 0)
		return;
	ARRAY_EACH (task, tasks->all)
		kill_stopped((*task)->id);
	int status;
	for (pid_t id; (id = waitpid(-1, &status, TRACED_ONLY)) > 0;)
		if (WIFSTOPPED(status))
			kill_stopped(id);
}

void tasks_deinit(struct tasks *tasks)
{
	kill_the_rest(tasks);
	while (tasks->all.count)
		tasks_remove(tasks, tasks->all.items[tasks->all.count - 1]->id);
	free(tasks->all.items);
	free(tasks->queue.stops.items);
}

enum of_status task_set_action(struct task *task, struct kernel_action wanted, struct of_error *err)
{
	struct trap_action *action;
	TRY(ALLOCATE(action, 1, err));
	*action = (struct trap_action){.users = 1, .wanted = wanted};
	release_action(task->action);
	task->action = action;
	return OF_OK;
}

/* Waiting for the one id could hang: a killed leader reports only after its threads are reaped. */
enum of_status tasks_await(struct tasks *tasks, const struct task *task, struct stop **out,
			   struct of_error *err)
{
	for (size_t next = tasks->queue.taken;;) {
		for (; next < tasks->queue.stops.count; next++) {
			*out = &tasks->queue.stops.items[next];
			/* A thread that executes a program reports under its leader's id. */
			if ((*out)->task == task->id || ((*out)->task == task->process &&
							 stop_event(*out) == PTRACE_EVENT_EXEC))
				return OF_OK;
		}
		if (tasks->queue.none_left)
			return FAIL(err, OF_E_SYSTEM, "thread %d vanished while traced", task->id);
		TRY(stop_queue_wait(&tasks->queue, err));
	}
}

bool task_is_still_stopped(const struct task *task)
{
	uint64_t mask;
	return task_read_mask(task, &mask);
}

void task_resume(const struct task *task, int signal)
{
	bool follows_calls = task->wait_deadline || task->interruption != INTERRUPTION_NONE ||
			     task->data_stage == DATA_LOADING;
	ptrace(follows_calls ? PTRACE_SYSCALL : PTRACE_CONT, task->id, 0, (long)signal);
}

void task_resume_to_call_boundary(const struct task *task, int signal)
{
	ptrace(PTRACE_SYSCALL, task->id, 0, (long)signal);
}

void task_interrupt(const struct task *task)
{
	ptrace(PTRACE_INTERRUPT, task->id, 0, 0);
}

/* It does not wait for the stop, which a vfork parent reaches only when its child lets it. */
void task_hold(const struct task *task)
{
	task_interrupt(task);
	for (struct proc_status status; proc_read_status(task->id, &status) && status.running;)
		sched_yield();
}

bool task_read_mask(const struct task *task, uint64_t *mask)
{
	return ptrace(PTRACE_GETSIGMASK, task->id, sizeof *mask, mask) == 0;
}

void task_write_mask(const struct task *task, uint64_t mask)
{
	ptrace(PTRACE_SETSIGMASK, task->id, sizeof mask, &mask);
}
