/* What to do at each kind of stop. A request to a task fails only if it has just been killed. */
#include <errno.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/record/recorder.h"
#include "run/record/tracee/interruption.h"
#include "run/record/tracee/trap_signal.h"

static void note_visit(struct recorder *recorder, const struct task *task,
		       const struct site_address *site)
{
	const struct target *target = site->range.target;
	struct site_visit visit = {.module = target->module,
				   .site = site->index,
				   .process = task->process,
				   .thread = task->id,
				   .time = clock_now() - recorder->start_time};
	struct of_error cause;
	if (journal_add_visit(&recorder->journal, target->list, &visit, &cause) != OF_OK)
		recorder_give_up(recorder, &cause);
}

static enum of_status take_trap(struct recorder *recorder, const struct task *task,
				const struct site_address *site, struct of_error *err)
{
	target_release_dependents(site->range.target, site->index);
	/* Writing to a killed process fails without an error. */
	errno = 0;
	if (!space_clear_site(task->space, site, recorder->recording) && errno)
		return FAIL(err, OF_E_SYSTEM,
			    "%s: process %d was killed, as a trap could not be removed (%s); stop "
			    "it from remapping its own code, or use the instrumentation runtime",
			    site->range.target->path, task->process, strerror(errno));
	processor_set_program_counter(task->id, site->address);
	uint8_t *state = &trap_at(site)->state;
	if (*state == TRAP_WAITING && recorder->recording) {
		*state = TRAP_REACHED;
		note_visit(recorder, task, site);
	} else if (*state == TRAP_REACHED) {
		/* Or else a server that forks for each request would pay for it in every child. */
		*state = TRAP_CLEARED;
		ARRAY_EACH (other, recorder->tasks.all)
			if ((*other)->id == (*other)->process && (*other)->space != task->space)
				space_clear_copies((*other)->space, site, recorder->recording);
	}
	return OF_OK;
}

/* A SIGTRAP that was sent to the thread absorbs the one from a trap, as only one can be pending. */
static bool hides_trap(const struct task *task, const struct site_address *site)
{
	return task->blocks_trap || !processor_is_whole_instruction(trap_at(site)->original[0]) ||
	       space_has_trap(task->space, site->address);
}

static bool is_past_site(const struct task *task, struct site_address *site)
{
	uint64_t address;
	return processor_read_program_counter(task->id, &address) &&
	       space_find_site(task->space, address - 1, site);
}

/* The usual case, which needs no look at the signal: the trap is in place, and has been run. */
static bool is_first_call(const struct recorder *recorder, const struct task *task,
			  const struct site_address *site)
{
	return recorder->recording && !task->blocks_trap && !task->absorbed_sender &&
	       trap_at(site)->state == TRAP_WAITING &&
	       site->range.target->list->sites.items[site->index].guards_next_byte;
}

static void restore_absorbed_signal(const struct task *task, siginfo_t *info)
{
	info->si_code = SI_TKILL;
	info->si_pid = task->absorbed_sender;
	info->si_uid = getuid();
	ptrace(PTRACE_SETSIGINFO, task->id, 0, info);
}

/* A copy of armed code has the traps too, at addresses that the recorder cannot know. */
static void warn_of_copied_code(struct recorder *recorder, const struct task *task,
				const siginfo_t *info)
{
	uint64_t address;
	if (info->si_signo == SIGTRAP && info->si_code == SI_KERNEL &&
	    !task->action->wanted.handler && task->space->mapped.count &&
	    processor_read_program_counter(task->id, &address) &&
	    !proc_has_file_code_at(task->id, address - 1))
		recorder_warn_once(recorder, OBSTACLE_COPIED_CODE, task,
				   "met a trap in code that no file holds; if it copies its own "
				   "code, turn that off, or use the instrumentation runtime");
}

static enum of_status handle_signal(struct recorder *recorder, struct task *task, int signal,
				    struct of_error *err)
{
	struct site_address site;
	bool past_site = signal == SIGTRAP && is_past_site(task, &site);
	if (past_site && is_first_call(recorder, task, &site)) {
		TRY(take_trap(recorder, task, &site, err));
		return trap_signal_undo(&recorder->tasks, task, false, err);
	}
	siginfo_t info;
	if (ptrace(PTRACE_GETSIGINFO, task->id, 0, &info) != 0)
		return OF_OK;
	bool at_trap = past_site && (info.si_code == SI_KERNEL ||
				     (info.si_code <= 0 && hides_trap(task, &site)));
	if (at_trap && task->absorbed_sender)
		restore_absorbed_signal(task, &info);
	if (info.si_signo == SIGTRAP)
		task->absorbed_sender = 0;
	if (at_trap) {
		TRY(take_trap(recorder, task, &site, err));
		bool was_sent = info.si_code <= 0;
		if (!was_sent || task->blocks_trap)
			return trap_signal_undo(&recorder->tasks, task, was_sent, err);
	}
	warn_of_copied_code(recorder, task, &info);
	interruption_undo(task);
	if (relay_grants_terminal(&recorder->relay, task, &info)) {
		task_resume(task, 0);
		return OF_OK;
	}
	relay_note_delivery(&recorder->relay, task, &info);
	return trap_signal_deliver(&recorder->tasks, task, &info, err);
}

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
	case CALL_SIGPROCMASK:
	case CALL_SIGRETURN:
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
	if (call.call == CALL_MMAP && load_library(recorder, task, &call, &cause) != OF_OK)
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
	if (task->has_inherited)
		TRY(settle_inherited_traps(recorder, task, &alive, err));
	if (!alive)
		return OF_OK;
	interruption_undo(task);
	if (task->action_is_unsure)
		return trap_signal_check_action(&recorder->tasks, task, err);
	task_resume(task, 0);
	return OF_OK;
}

static void handle_end(struct recorder *recorder, const struct stop *stop)
{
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
	case PTRACE_EVENT_STOP:
		return handle_pause(recorder, task, WSTOPSIG(stop->status), err);
	default:
		TRY(adopt_child_of(recorder, task, err));
		task_resume(task, 0);
		return OF_OK;
	}
}
