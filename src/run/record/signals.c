#include "run/record/signals.h"

#include <errno.h>
#include <string.h>
#include <sys/ptrace.h>
#include <unistd.h>

#include "run/record/children.h"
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

static enum of_status remove_trap(struct recorder *recorder, struct task *task,
				  const struct site_address *site, bool *alive,
				  struct of_error *err)
{
	*alive = true;
	if (patch_clear(task_memory(task), site, recorder->recording))
		return OF_OK;
	int cause = errno;
	*alive = task_is_still_stopped(task);
	/* A process for which no descriptor could be kept has made itself undumpable. */
	bool is_done = false;
	if (*alive && (cause == EACCES || cause == EPERM) && !site->range.is_doubtful)
		TRY(drop_traps(recorder, task, &is_done, alive, err));
	if (!*alive || is_done)
		return OF_OK;
	return FAIL(err, OF_E_SYSTEM,
		    "%s: process %d was killed, as a trap could not be removed (%s); stop it from "
		    "remapping its own code, or use the instrumentation runtime",
		    site->range.target->path, task->process, strerror(cause));
}

static enum of_status take_trap(struct recorder *recorder, struct task *task,
				const struct site_address *site, bool *alive, struct of_error *err)
{
	target_release_dependents(site->range.target, site->index);
	if (processor.trap_advance)
		processor_set_program_counter(task->id, site->address);
	TRY(remove_trap(recorder, task, site, alive, err));
	uint8_t *state = &trap_at(site)->state;
	if (*state == TRAP_WAITING) {
		*state = TRAP_REACHED;
		if (recorder->recording)
			note_visit(recorder, task, site);
	} else {
		/* Or else a server that forks for each request would pay for it in every child. */
		space_clear_in_ancestors(task->space, site, recorder->recording);
	}
	return OF_OK;
}

static bool is_at_site(const struct task *task, struct site_address *site)
{
	uint64_t address;
	return processor_read_program_counter(task->id, &address) &&
	       space_find_site(task->space, address - processor.trap_advance, site);
}

/* The usual case, which needs no look at the signal: only the trap can have brought it here. */
static bool is_first_visit(const struct recorder *recorder, const struct task *task,
			   const struct site_address *site)
{
	return processor.trap_advance && recorder->recording && !task->blocks_trap &&
	       !task->absorbed_sender && trap_at(site)->state == TRAP_WAITING &&
	       site->range.target->list->sites.items[site->index].guards_next_byte;
}

static bool has_met_trap(const struct task *task, const struct site_address *site,
			 const siginfo_t *info)
{
	const uint8_t *original = trap_at(site)->original;
	if (info->si_code == processor.trap_code)
		return !processor_raises_trap(original) ||
		       patch_has_trap(task_memory(task), site->address);
	if (info->si_code > 0)
		return false;
	/*
	 * A SIGTRAP that was sent to the thread absorbs the one from a trap, as only one can be
	 * pending. A thread that a trap leaves where it was will simply meet that trap again.
	 */
	return task->blocks_trap || !processor_can_pause_as_if_trapped(original) ||
	       (processor.trap_advance && patch_has_trap(task_memory(task), site->address));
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
	if (info->si_signo == SIGTRAP && info->si_code == processor.trap_code &&
	    !task->action->wanted.handler && task->space->mapped.count &&
	    processor_read_program_counter(task->id, &address) &&
	    !proc_file_at(task->id, address - processor.trap_advance).inode)
		recorder_warn_once(recorder, OBSTACLE_COPIED_CODE, task,
				   "met a trap in code that no file holds; if it copies its own "
				   "code, turn that off, or use the instrumentation runtime");
}

/* A site that starts with a trap of the program's own gets none of ours, and needs none. */
static void note_own_trap(struct recorder *recorder, const struct task *task, const siginfo_t *info)
{
	uint64_t address;
	struct site_address site;
	if (info->si_signo != SIGTRAP || info->si_code != processor.trap_code ||
	    !recorder->recording || !processor_read_program_counter(task->id, &address) ||
	    !space_find_unarmed_site(task->space, address - processor.trap_advance, &site))
		return;
	trap_at(&site)->state = TRAP_REACHED;
	note_visit(recorder, task, &site);
}

static enum of_status deliver(struct recorder *recorder, struct task *task, const siginfo_t *info,
			      struct of_error *err)
{
	note_own_trap(recorder, task, info);
	warn_of_copied_code(recorder, task, info);
	interruption_undo(task, info->si_signo);
	if (relay_grants_terminal(&recorder->relay, task, info)) {
		task_resume(task, 0);
		return OF_OK;
	}
	relay_note_delivery(&recorder->relay, task, info);
	return trap_signal_deliver(&recorder->tasks, task, info, err);
}

enum of_status handle_signal(struct recorder *recorder, struct task *task, int signal,
			     struct of_error *err)
{
	struct site_address site;
	bool at_site = signal == SIGTRAP && is_at_site(task, &site), alive;
	siginfo_t info = {.si_signo = signal, .si_code = processor.trap_code};
	if (!(at_site && is_first_visit(recorder, task, &site)) &&
	    ptrace(PTRACE_GETSIGINFO, task->id, 0, &info) != 0)
		return OF_OK;
	bool at_trap = at_site && has_met_trap(task, &site, &info);
	if (at_trap && task->absorbed_sender)
		restore_absorbed_signal(task, &info);
	if (signal == SIGTRAP)
		task->absorbed_sender = 0;
	if (!at_trap)
		return deliver(recorder, task, &info, err);
	TRY(take_trap(recorder, task, &site, &alive, err));
	if (!alive)
		return OF_OK;
	bool was_sent = info.si_code <= 0;
	return was_sent && !task->blocks_trap
		       ? deliver(recorder, task, &info, err)
		       : trap_signal_undo(&recorder->tasks, task, was_sent, err);
}
