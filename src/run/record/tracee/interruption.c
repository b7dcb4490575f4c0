#include "run/record/tracee/interruption.h"

#include <errno.h>

#include "run/clock.h"

static bool is_timed_wait(const struct registers *call)
{
	return (call->call == CALL_EPOLL_WAIT || call->call == CALL_EPOLL_PWAIT) &&
	       (int)call->arguments[3] > 0;
}

/* Each restart begins the timeout anew, so a steady stream of signals would never let it end. */
static bool has_timed_out(struct task *task, const struct registers *call)
{
	if (!is_timed_wait(call))
		return false;
	if (!task->wait_deadline)
		task->wait_deadline = clock_now() + (int)call->arguments[3] * MILLISECONDS;
	return task->wait_deadline <= clock_now();
}

static bool has_handler(const struct task *task, int signal)
{
	struct proc_status status;
	return signal && proc_read_status(task->id, &status) && status.caught & SIGNAL_BIT(signal);
}

static void let_fail(struct task *task)
{
	task->interruption = INTERRUPTION_STANDS;
	task->wait_deadline = 0;
}

static void restart(struct task *task)
{
	struct registers call;
	/* close() has done its work even when it fails. */
	if (!processor_read_finished_call(task->id, &call) || call.call == CALL_NONE ||
	    call.call == CALL_CLOSE)
		return;
	if (has_timed_out(task, &call)) {
		processor_set_result(task->id, 0);
		task->wait_deadline = 0;
	} else if (processor_repeat_call(task->id, &call)) {
		task->interruption = INTERRUPTION_UNDONE;
	}
}

void interruption_undo(struct task *task, int signal)
{
	struct registers now;
	if (task->interruption == INTERRUPTION_STANDS || !processor_read(task->id, &now))
		return;
	if (task->interruption == INTERRUPTION_UNDONE) {
		if (!has_handler(task, signal))
			return;
		processor_set_program_counter(task->id, now.program_counter + processor.call.size);
		processor_set_result(task->id, -EINTR);
		let_fail(task);
	} else if (now.result == -EINTR) {
		if (has_handler(task, signal))
			let_fail(task);
		else
			restart(task);
	}
}

void interruption_note_call(struct task *task, const struct registers *call)
{
	if (call->is_entering)
		task->interruption = INTERRUPTION_NONE;
	if (!is_timed_wait(call) || (!call->is_entering && call->result != -EINTR))
		task->wait_deadline = 0;
}

/* Back from a handler, a thread can look just as if its call had only now been interrupted. */
void interruption_note_return(struct task *task, const struct registers *call)
{
	int64_t result;
	if (remote_read(task_memory(task), call->stack_pointer + processor.saved_result_offset,
			&result, sizeof result) &&
	    result == -EINTR)
		let_fail(task);
}
