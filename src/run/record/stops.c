/* A request to a task fails only if it has just been killed. */
#include "run/record/stops.h"

#include <sys/ptrace.h>
#include <sys/wait.h>

#include "run/record/children.h"
#include "run/record/data_watch.h"
#include "run/record/loading.h"
#include "run/record/signals.h"
#include "run/record/tracee/interruption.h"
#include "run/record/tracee/trap_signal.h"

static enum of_status answer_plugin(struct recorder *recorder, const struct task *task,
				    const struct registers *call, struct of_error *err)
{
	struct emulation *emulation = &recorder->emulation;
	uint64_t time = clock_now() - recorder->start_time;
	struct of_error cause;
	if (recorder->recording && emulation_is_start(emulation, call))
		return emulation_answer(emulation, task, call, time, err);
	if (recorder->recording && emulation_answer(emulation, task, call, time, &cause) != OF_OK)
		recorder_give_up(recorder, &cause);
	return OF_OK;
}

static enum of_status handle_filtered_call(struct recorder *recorder, struct task *task,
					   struct of_error *err)
{
	struct registers call;
	if (!processor_read(task->id, &call))
		return OF_OK;
	switch (call.call) {
	case CALL_SIGACTION:
		return trap_signal_follow_action(&recorder->tasks, task, &call, err);
	case CALL_TKILL:
	case CALL_TGKILL:
		return trap_signal_follow_send(&recorder->tasks, task, &call, err);
	case CALL_MMAP:
		task_resume_to_call_boundary(task, 0);
		return OF_OK;
	case CALL_EXECVE:
	case CALL_EXECVEAT:
		data_watch_collect(recorder, task, 0, UINT64_MAX);
		break;
	case CALL_MUNMAP:
		data_watch_collect(recorder, task, call.arguments[0],
				   call.arguments[0] + call.arguments[1]);
		space_doubt(task->space, call.arguments[0], call.arguments[0] + call.arguments[1]);
		break;
	case CALL_SIGRETURN:
		interruption_note_return(task, &call);
		trap_signal_follow_mask(task, &call);
		break;
	case CALL_SIGPROCMASK:
		trap_signal_follow_mask(task, &call);
		break;
	case CALL_OPEN:
	case CALL_OPENAT:
		TRY(note_opened_file(task, call.arguments[call.call == CALL_OPENAT], err));
		if (task->last_opened)
			TRY(emulation_note_opened(&recorder->emulation, task->last_opened, err));
		break;
	case CALL_PTRACE:
		if (emulation_is_request(&call)) {
			TRY(answer_plugin(recorder, task, &call, err));
			break;
		}
		recorder_warn_once(recorder, OBSTACLE_PTRACE, task,
				   "uses ptrace, which fails on processes that are being recorded; "
				   "turn that off (for a sanitizer, ASAN_OPTIONS=detect_leaks=0), "
				   "or use the instrumentation runtime");
		break;
	default:
		break;
	}
	task_resume(task, 0);
	return OF_OK;
}

static void handle_call_boundary(struct recorder *recorder, struct task *task)
{
	struct registers call;
	struct of_error cause;
	if (!processor_read(task->id, &call))
		return;
	interruption_note_call(task, &call);
	data_watch_note_call(task, &call);
	if (call.call == CALL_MMAP && !call.is_entering &&
	    load_library(recorder, task, &call, &cause) != OF_OK)
		recorder_give_up(recorder, &cause);
	task_resume(task, 0);
}

static enum of_status handle_exec(struct recorder *recorder, struct task *task,
				  struct of_error *err)
{
	/* Whichever thread made the call now has the leader's id, and its own is never reported. */
	unsigned long former_id;
	if (ptrace(PTRACE_GETEVENTMSG, task->id, 0, &former_id) == 0 &&
	    (pid_t)former_id != task->id)
		tasks_remove(&recorder->tasks, former_id);
	space_release(TAKE(task->space));
	TRY(space_create(task->id, NULL, &task->space, err));
	task->interruption = INTERRUPTION_NONE;
	task->wait_deadline = 0;
	task->is_exiting = false;
	task->mask_is_unknown = true;
	trap_signal_refresh_mask(task);
	TRY(task_set_action(task, trap_action_without_handler(&task->action->wanted), err));
	if (task->action->wanted.handler) {
		task->action_is_unsure = true;
		task_interrupt(task);
	} else {
		trap_signal_note_ignored(task);
	}
	struct of_error cause;
	if (!recorder->command_loaded)
		TRY(load_program(recorder, task, err));
	else if (recorder->recording && load_program(recorder, task, &cause) != OF_OK)
		recorder_give_up(recorder, &cause);
	data_watch_note_program(recorder, task);
	task_resume(task, 0);
	return OF_OK;
}

/* A new task's first stop, the answer to task_interrupt(), or the start or end of a job stop. */
static enum of_status handle_pause(struct recorder *recorder, struct task *task, int signal,
				   struct of_error *err)
{
	bool is_job_stop = signal != SIGTRAP, alive = true;
	relay_note_pause(&recorder->relay, task, is_job_stop);
	if (is_job_stop) {
		ptrace(PTRACE_LISTEN, task->id, 0, 0);
		return OF_OK;
	}
	TRY(data_watch_begin(recorder, task, &alive, err));
	if (alive && task->has_inherited)
		TRY(settle_inherited_traps(recorder, task, &alive, err));
	if (!alive)
		return OF_OK;
	interruption_undo(task, 0);
	if (task->action_is_unsure)
		return trap_signal_check_action(&recorder->tasks, task, err);
	task_resume(task, 0);
	return OF_OK;
}

static void handle_end(struct recorder *recorder, const struct stop *stop)
{
	data_watch_note_end(recorder, tasks_find(&recorder->tasks, stop->task));
	tasks_remove(&recorder->tasks, stop->task);
	if (stop->task != recorder->relay.command)
		return;
	recorder->wait_status = stop->status;
	relay_note_end(&recorder->relay, &recorder->tasks, stop->status);
	recorder->waiting_time = clock_now() + SECOND;
}

enum of_status handle_stop(struct recorder *recorder, const struct stop *stop, struct of_error *err)
{
	if (!WIFSTOPPED(stop->status)) {
		handle_end(recorder, stop);
		return OF_OK;
	}
	struct task *task = tasks_find(&recorder->tasks, stop->task);
	if (!task)
		TRY(adopt_stranger(recorder, stop->task, &task, err));
	if (!task)
		return OF_OK;
	trap_signal_refresh_mask(task);
	switch (stop_event(stop)) {
	case 0:
		if (!stop_is_call_boundary(stop))
			return handle_signal(recorder, task, WSTOPSIG(stop->status), err);
		handle_call_boundary(recorder, task);
		return OF_OK;
	case PTRACE_EVENT_SECCOMP:
		return handle_filtered_call(recorder, task, err);
	case PTRACE_EVENT_EXEC:
		return handle_exec(recorder, task, err);
	case PTRACE_EVENT_EXIT:
		data_watch_note_exit(recorder, task);
		task_resume(task, 0);
		return OF_OK;
	case PTRACE_EVENT_STOP:
		return handle_pause(recorder, task, WSTOPSIG(stop->status), err);
	default:
		TRY(adopt_child_of(recorder, task, err));
		task_resume(task, 0);
		return OF_OK;
	}
}
