#include "run/record/tracee/interruption.h"

#include <errno.h>

#include "run/clock.h"

enum {
	RESTART_UNLESS_HANDLED = 514 /* the kernel's ERESTARTNOHAND */
};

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

void interruption_undo(struct task *task)
{
	struct registers call;
	/* close() has done its work even when it fails. */
	if (!processor_read(task->id, &call) || call.result != -EINTR || call.call == CALL_NONE ||
	    call.call == CALL_CLOSE)
		return;
	bool is_over = has_timed_out(task, &call);
	processor_set_result(task->id, is_over ? 0 : -RESTART_UNLESS_HANDLED);
	if (is_over)
		task->wait_deadline = 0;
}

void interruption_note_call(struct task *task, const struct registers *call)
{
	/* The result reads as ENOSYS until the call has been made. */
	if (!is_timed_wait(call) || (call->result != -EINTR && call->result != -ENOSYS))
		task->wait_deadline = 0;
}
