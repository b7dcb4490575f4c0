#include "run/record/tracee/trap_signal.h"

#include "run/record/tracee/inject.h"

enum {
	HANDLER_DEFAULT = 0,
	HANDLER_IGNORE = 1,
	MASK_SIZE = sizeof(uint64_t),
};

#define TRAP_BIT SIGNAL_BIT(SIGTRAP)

struct kernel_action trap_action_without_handler(const struct kernel_action *action)
{
	bool ignored = action->handler == HANDLER_IGNORE;
	return (struct kernel_action){.handler = ignored ? HANDLER_IGNORE : HANDLER_DEFAULT};
}

void trap_signal_note_ignored(struct task *task)
{
	struct proc_status status;
	if (proc_read_status(task->id, &status) && status.ignored & TRAP_BIT)
		task->action->wanted.handler = HANDLER_IGNORE;
}

void trap_signal_refresh_mask(struct task *task)
{
	uint64_t mask;
	if (task->mask_is_unknown && task_read_mask(task, &mask))
		task->blocks_trap = mask & TRAP_BIT;
	task->mask_is_unknown = false;
}

/* The outcome follows from the arguments, which saves a second stop at the end of the call. */
void trap_signal_follow_mask(struct task *task, const struct registers *call)
{
	bool returns = call->call == CALL_SIGRETURN;
	int how = returns ? SIG_SETMASK : (int)call->arguments[0];
	uint64_t address =
		returns ? call->stack_pointer + processor.saved_mask_offset : call->arguments[1];
	uint64_t set;
	if ((!returns && call->arguments[3] != MASK_SIZE) || !address ||
	    !remote_read(task_memory(task), address, &set, sizeof set))
		return;
	if (how == SIG_SETMASK)
		task->blocks_trap = set & TRAP_BIT;
	else if (set & TRAP_BIT && (how == SIG_BLOCK || how == SIG_UNBLOCK))
		task->blocks_trap = how == SIG_BLOCK;
}

/*
 * Ignoring a signal discards it where it is pending. A thread that had just met a trap would then
 * go on from the middle of an instruction. So among threads the recorder does the ignoring.
 */
static bool kernel_may_have(const struct task *task, const struct kernel_action *action)
{
	return action->handler != HANDLER_IGNORE || task->action->users == 1;
}

enum of_status trap_signal_follow_action(struct tasks *tasks, struct task *task,
					 const struct registers *call, struct of_error *err)
{
	uint64_t new_address = call->arguments[1], old_address = call->arguments[2];
	struct kernel_action *wanted = &task->action->wanted, before = *wanted, asked;
	struct stacked_action stacked;
	bool sets = call->arguments[3] == MASK_SIZE && new_address &&
		    remote_read(task_memory(task), new_address, &asked, sizeof asked);
	bool is_replaced = false, alive;
	if (sets) {
		*wanted = asked;
		asked.handler = HANDLER_DEFAULT;
		is_replaced = !kernel_may_have(task, wanted) &&
			      stacked_action_put(&stacked, task, call, &asked);
	}
	if (is_replaced)
		processor_set_argument(task->id, 1, stacked.address);
	TRY(task_finish_call(tasks, task, &alive, err));
	struct registers after;
	if (!alive || !processor_read(task->id, &after))
		return OF_OK;
	if (is_replaced) {
		stacked_action_remove(&stacked, task);
		processor_set_argument(task->id, 1, new_address);
	}
	/* Another thread's trap may have reset the handler a moment ago. */
	if (after.result == 0 && old_address && before.handler != HANDLER_DEFAULT)
		remote_write(task_memory(task), old_address, &before.handler,
			     sizeof before.handler);
	task_resume(task, 0);
	return OF_OK;
}

/* In a pid namespace of its own, a thread has other ids for its fellows than the recorder has. */
static struct task *find_receiver(const struct tasks *tasks, const struct task *sender, pid_t id)
{
	struct proc_status status;
	if (!proc_read_status(sender->id, &status) || !status.inner_namespaces)
		return tasks_find(tasks, id);
	ARRAY_EACH (other, tasks->all)
		if ((*other)->process == sender->process &&
		    proc_read_status((*other)->id, &status) && status.own_id == id)
			return *other;
	return NULL;
}

/* A thread has room for one pending SIGTRAP, so one that is sent just after a trap vanishes. */
enum of_status trap_signal_follow_send(struct tasks *tasks, struct task *task,
				       const struct registers *call, struct of_error *err)
{
	struct task *receiver =
		find_receiver(tasks, task, call->arguments[call->call == CALL_TGKILL]);
	bool alive = true;
	if (receiver && receiver != task) {
		task_hold(receiver);
		struct proc_status status;
		if (proc_read_status(receiver->id, &status) &&
		    status.own_pending & ~status.blocked & TRAP_BIT)
			receiver->absorbed_sender = task->process;
		TRY(task_finish_call(tasks, task, &alive, err));
	}
	if (alive)
		task_resume(task, 0);
	return OF_OK;
}

static bool can_be_reset(const struct task *task)
{
	const struct kernel_action *wanted = &task->action->wanted;
	return wanted->handler != HANDLER_DEFAULT && kernel_may_have(task, wanted);
}

static bool was_reset(const struct task *task)
{
	struct proc_status status;
	return can_be_reset(task) && proc_read_status(task->id, &status) &&
	       !((status.caught | status.ignored) & TRAP_BIT);
}

static enum of_status reinstall(struct tasks *tasks, struct task *task, int signal,
				struct of_error *err)
{
	struct registers registers;
	struct stacked_action stacked;
	if (!processor_read(task->id, &registers) || !registers.native ||
	    !stacked_action_put(&stacked, task, &registers, &task->action->wanted)) {
		task_resume(task, signal);
		return OF_OK;
	}
	bool alive;
	struct injection injection = {.call = CALL_SIGACTION,
				      .arguments = {SIGTRAP, stacked.address, 0, MASK_SIZE},
				      .signal = signal};
	TRY(inject_call(tasks, task, &injection, &alive, err));
	if (alive) {
		stacked_action_remove(&stacked, task);
		task_resume(task, 0);
	}
	return OF_OK;
}

enum of_status trap_signal_undo(struct tasks *tasks, struct task *task, bool carries_signal,
				struct of_error *err)
{
	uint64_t mask;
	if (task->blocks_trap && task_read_mask(task, &mask))
		task_write_mask(task, mask | TRAP_BIT);
	int signal = carries_signal ? SIGTRAP : 0;
	bool ignored = task->action->wanted.handler == HANDLER_IGNORE;
	if ((task->blocks_trap || ignored) && can_be_reset(task))
		return reinstall(tasks, task, signal, err);
	task_resume(task, signal);
	return OF_OK;
}

enum of_status trap_signal_check_action(struct tasks *tasks, struct task *task,
					struct of_error *err)
{
	task->action_is_unsure = false;
	if (was_reset(task))
		return reinstall(tasks, task, 0, err);
	task_resume(task, 0);
	return OF_OK;
}

/* The task stops again at the first instruction of the handler, under the handler's mask. */
static void pass_on(struct task *task, int signal)
{
	task->mask_is_unknown = true;
	task_interrupt(task);
	task_resume(task, signal);
}

/* No thread that could reset the handler may run until this one has entered it. */
static enum of_status enter_trap_handler(struct tasks *tasks, struct task *task,
					 struct of_error *err)
{
	ARRAY_EACH (other, tasks->all)
		if (*other != task && (*other)->action == task->action && (*other)->blocks_trap)
			task_hold(*other);
	if (was_reset(task))
		return reinstall(tasks, task, SIGTRAP, err);
	if (task->action->wanted.flags & SA_RESETHAND)
		task->action->wanted.handler = HANDLER_DEFAULT;
	pass_on(task, SIGTRAP);
	struct stop *entered;
	return tasks_await(tasks, task, &entered, err);
}

/* A 32-bit program, for one, sets its handlers unseen. */
static bool kernel_has_handler(const struct task *task)
{
	struct proc_status status;
	return proc_read_status(task->id, &status) && status.caught & TRAP_BIT;
}

enum of_status trap_signal_deliver(struct tasks *tasks, struct task *task, const siginfo_t *info,
				   struct of_error *err)
{
	uint64_t handler = task->action->wanted.handler;
	bool from_instruction = info->si_code > 0;
	bool is_fatal = handler == HANDLER_DEFAULT ||
			(from_instruction && (task->blocks_trap || handler == HANDLER_IGNORE));
	if (info->si_signo != SIGTRAP || is_fatal)
		pass_on(task, info->si_signo);
	else if (handler == HANDLER_IGNORE && !kernel_has_handler(task))
		task_resume(task, 0);
	else
		return enter_trap_handler(tasks, task, err);
	return OF_OK;
}
