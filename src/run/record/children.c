#include "run/record/children.h"

#include <linux/sched.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/record/loading.h"
#include "run/record/tracee/inject.h"
#include "run/record/tracee/trap_signal.h"

static uint64_t clone_flags_of(const struct task *task, const struct registers *call)
{
	uint64_t flags = 0;
	if (call->call == CALL_CLONE3)
		remote_read(task_memory(task), call->arguments[0], &flags, sizeof flags);
	else if (call->call == CALL_CLONE)
		flags = (uint32_t)call->arguments[0];
	else if (call->call == CALL_VFORK)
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

/* A child that was left stopped would hang the program. */
static enum of_status read_new_status(pid_t id, struct proc_status *status, bool *alive,
				      struct of_error *err)
{
	*alive = is_still_traced(id);
	if (!*alive || proc_read_status(id, status))
		return OF_OK;
	enum of_status failure = FAIL_SYSTEM(
		err, "the program was killed, as /proc/%d/status could not be read", id);
	/* An execve() in another thread takes a thread away without any report. */
	*alive = is_still_traced(id);
	return *alive ? failure : OF_OK;
}

enum of_status adopt_child_of(struct recorder *recorder, const struct task *parent,
			      struct of_error *err)
{
	unsigned long id;
	struct registers call;
	if (ptrace(PTRACE_GETEVENTMSG, parent->id, 0, &id) != 0 ||
	    tasks_find(&recorder->tasks, id) || !processor_read(parent->id, &call))
		return OF_OK;
	struct proc_status status;
	bool alive;
	TRY(read_new_status(id, &status, &alive, err));
	if (!alive)
		return OF_OK;
	struct task *child;
	TRY(tasks_add(&recorder->tasks, id, status.process, &child, err));
	TRY(inherit(child, parent, clone_flags_of(parent, &call), err));
	/* The SIGCHLD for its first stop may have been hidden by that for its parent's. */
	return stop_queue_ask(&recorder->tasks.queue, id, err);
}

/* The parent that /proc names is not the creator if that was killed, or asked for a sibling. */
static bool is_creator(const struct task *parent, const struct task *child, uint64_t flags)
{
	uint64_t vdso = child->space->vdso;
	return !(flags & CLONE_PARENT) && (!vdso || vdso == parent->space->vdso);
}

enum of_status adopt_stranger(struct recorder *recorder, pid_t id, struct task **out,
			      struct of_error *err)
{
	*out = NULL;
	struct proc_status status;
	bool alive;
	TRY(read_new_status(id, &status, &alive, err));
	if (!alive)
		return OF_OK;
	const struct task *parent =
		tasks_find(&recorder->tasks, status.process != id ? status.process : status.parent);
	TRY(tasks_add(&recorder->tasks, id, status.process, out, err));
	struct task *child = *out;
	if (parent && child->process != id)
		return inherit(child, parent, 0, err);
	TRY(space_create(id, NULL, &child->space, err));
	struct registers call;
	uint64_t flags = processor_read_finished_call(id, &call) ? clone_flags_of(child, &call) : 0;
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
enum of_status drop_traps(struct recorder *recorder, struct task *task, bool *is_done, bool *alive,
			  struct of_error *err)
{
	*is_done = *alive = true;
	ARRAY_EACH (range, task->space->mapped) {
		/* What has taken its place would lose its content. */
		if (range->is_doubtful)
			continue;
		uint64_t start = range->start & -(uint64_t)getpagesize();
		struct injection injection = {
			.call = CALL_MADVISE,
			.arguments = {start, range->end - start, MADV_DONTNEED}};
		TRY(inject_call(&recorder->tasks, task, &injection, alive, err));
		if (!*alive)
			return OF_OK;
		*is_done &= injection.result == 0;
	}
	if (recorder->recording)
		recorder_warn_once(recorder, OBSTACLE_CLOSED_MEMORY, task, CLOSED_MEMORY_PROBLEM);
	return OF_OK;
}

enum of_status settle_inherited_traps(struct recorder *recorder, struct task *task, bool *alive,
				      struct of_error *err)
{
	bool is_done;
	*alive = true;
	task->has_inherited = false;
	if (task->space->mapped.count == 0 || !task->space->is_closed)
		return OF_OK;
	TRY(drop_traps(recorder, task, &is_done, alive, err));
	task->space->mapped.count = 0;
	return OF_OK;
}
