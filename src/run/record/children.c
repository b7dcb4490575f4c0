/* New threads and processes. A child and its parent report in either order. */
#include <linux/sched.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/record/recorder.h"
#include "run/record/tracee/inject.h"
#include "run/record/tracee/trap_signal.h"

/* Both the parent and the child are stopped inside the call, with its arguments. */
static uint64_t read_clone_flags(pid_t thread, const struct space *space)
{
	struct registers call;
	uint64_t flags = 0;
	if (!processor_read(thread, &call))
		return 0;
	if (call.call == CALL_CLONE3)
		space_read(space, call.arguments[0], &flags, sizeof flags);
	else if (call.call == CALL_CLONE)
		flags = (uint32_t)call.arguments[0];
	else if (call.call == CALL_VFORK)
		flags = CLONE_VM;
	return flags;
}

static enum of_status inherit(struct task *child, const struct task *parent, uint64_t flags,
			      struct of_error *err)
{
	if (child->process != child->id)
		flags = CLONE_VM | CLONE_SIGHAND;
	if (flags & CLONE_VM) {
		child->space = parent->space;
		child->space->users++;
	} else {
		child->has_inherited = true;
		TRY(space_create(child->id, parent->space, &child->space, err));
	}
	if (flags & CLONE_SIGHAND) {
		child->action = parent->action;
		child->action->users++;
		return OF_OK;
	}
	const struct kernel_action *wanted = &parent->action->wanted;
	child->action_is_unsure = true;
	return task_set_action(
		child, flags & CLONE_CLEAR_SIGHAND ? trap_action_without_handler(wanted) : *wanted,
		err);
}

static bool is_still_traced(pid_t id)
{
	siginfo_t info;
	return waitid(P_PID, id, &info, WEXITED | WSTOPPED | WNOHANG | WNOWAIT | TRACED_ONLY) == 0;
}

enum of_status adopt_child_of(struct recorder *recorder, const struct task *parent,
			      struct of_error *err)
{
	unsigned long id;
	struct proc_status status;
	if (ptrace(PTRACE_GETEVENTMSG, parent->id, 0, &id) != 0 ||
	    tasks_find(&recorder->tasks, id) || !is_still_traced(id) ||
	    !proc_read_status(id, &status))
		return OF_OK;
	struct task *child;
	TRY(tasks_add(&recorder->tasks, id, status.process, &child, err));
	return inherit(child, parent, read_clone_flags(parent->id, parent->space), err);
}

/* The parent that /proc names is not the creator if that was killed, or asked for a sibling. */
static bool is_creator(const struct task *parent, const struct task *child, uint64_t flags)
{
	if (child->process != child->id)
		return true;
	uint64_t vdso = child->space->vdso;
	return !(flags & CLONE_PARENT) && (!vdso || vdso == parent->space->vdso);
}

enum of_status adopt_stranger(struct recorder *recorder, pid_t id, struct task **out,
			      struct of_error *err)
{
	*out = NULL;
	struct proc_status status;
	if (!proc_read_status(id, &status))
		return OF_OK;
	const struct task *parent =
		tasks_find(&recorder->tasks, status.process != id ? status.process : status.parent);
	TRY(tasks_add(&recorder->tasks, id, status.process, out, err));
	struct task *child = *out;
	TRY(space_create(id, NULL, &child->space, err));
	uint64_t flags = read_clone_flags(id, child->space);
	if (parent && is_creator(parent, child, flags)) {
		space_release(TAKE(child->space));
		return inherit(child, parent, flags, err);
	}
	child->has_inherited = true;
	TRY(task_set_action(child, (struct kernel_action){0}, err));
	trap_signal_note_ignored(child);
	return locate_targets(recorder, child, err);
}

/* Dropping a private copy of a page brings back the file's, which has no trap. */
static enum of_status drop_patched_pages(struct recorder *recorder, struct task *task, bool *alive,
					 struct of_error *err)
{
	ARRAY_EACH (range, task->space->mapped) {
		uint64_t start = range->start & -(uint64_t)getpagesize();
		uint64_t arguments[] = {start, range->end - start, MADV_DONTNEED, 0};
		if (*alive)
			TRY(inject_call(&recorder->tasks, task, CALL_MADVISE, arguments, 0, alive,
					err));
	}
	task->space->mapped.count = 0;
	return OF_OK;
}

enum of_status settle_inherited_traps(struct recorder *recorder, struct task *task, bool *alive,
				      struct of_error *err)
{
	*alive = true;
	task->has_inherited = false;
	if (task->space->mapped.count == 0)
		return OF_OK;
	if (task->space->memory >= 0) {
		if (!recorder->recording)
			space_disarm(task->space, task->id);
		return OF_OK;
	}
	TRY(drop_patched_pages(recorder, task, alive, err));
	if (*alive && recorder->recording)
		recorder_warn_once(recorder, OBSTACLE_CLOSED_MEMORY, task, CLOSED_MEMORY_PROBLEM);
	return OF_OK;
}
