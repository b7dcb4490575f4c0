#include "run/record/relay.h"

#include <sys/wait.h>
#include <unistd.h>

#include "run/record/own_group.h"

/* A signal that one sender gave the command this recently was sent to the whole group. */
#define SAME_SIGNAL_WITHIN (500 * MILLISECONDS)
/* The other processes of a job get this long to react to a stop, which they need us for. */
#define TIME_TO_SUSPEND (100 * MILLISECONDS)

void relay_init(struct relay *relay)
{
	static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};
	relay->active = true;
	relay->suspend_time = NEVER;
	sigfillset(&relay->taken);
	for (size_t i = 0; i < COUNT_OF(faults); i++)
		sigdelset(&relay->taken, faults[i]);
	sigprocmask(SIG_BLOCK, &relay->taken, &relay->original_mask);
	/* While SIGCHLD is ignored, the kernel announces no stop. */
	sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL},
		  &relay->original_child_action);
}

void relay_restore_signals(const struct relay *relay)
{
	sigaction(SIGCHLD, &relay->original_child_action, NULL);
	sigprocmask(SIG_SETMASK, &relay->original_mask, NULL);
}

void relay_deinit(struct relay *relay)
{
	if (!relay->active)
		return;
	/* What is still pending was meant for a program that has ended. */
	while (sigtimedwait(&relay->taken, NULL, &(struct timespec){0}) > 0)
		continue;
	relay_restore_signals(relay);
}

static bool is_stop_request(int signal)
{
	return signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

/* Sending one of a stop and a SIGCONT discards the other, even if it is being delivered. */
static bool cancel_each_other(int one, int other)
{
	return one == SIGCONT ? is_stop_request(other) : other == SIGCONT && is_stop_request(one);
}

/* Whether a later signal to the recorder has cancelled @signal. */
static bool is_overtaken(int signal)
{
	sigset_t pending;
	sigpending(&pending);
	for (int later = 1; later < SIGRTMIN; later++)
		if (cancel_each_other(signal, later) && sigismember(&pending, later))
			return true;
	return false;
}

/* The shell waits for the recorder, so that is what has to stop. */
static void suspend(struct relay *relay)
{
	sigset_t only;
	sigemptyset(&only);
	sigaddset(&only, relay->stop_signal);
	if (!is_overtaken(relay->stop_signal)) {
		raise(relay->stop_signal);
		sigprocmask(SIG_UNBLOCK, &only, NULL);
		sigprocmask(SIG_BLOCK, &only, NULL);
	}
	relay->stop_signal = 0;
	relay->suspend_time = NEVER;
}

bool relay_wait(struct relay *relay, uint64_t deadline, siginfo_t *out)
{
	if (!relay->stop_signal || (relay->command && !relay->command_is_stopped))
		relay->suspend_time = NEVER;
	else if (relay->suspend_time == NEVER)
		relay->suspend_time = clock_now() + TIME_TO_SUSPEND;
	else if (relay->suspend_time <= clock_now())
		suspend(relay);
	if (relay->suspend_time < deadline)
		deadline = relay->suspend_time;
	return clock_await_signal(&relay->taken, deadline, out);
}

bool relay_is_pending(const struct relay *relay, int signal)
{
	struct proc_status status;
	return relay->command && proc_read_status(relay->command, &status) &&
	       status.pending & SIGNAL_BIT(signal);
}

/* A terminal signals its foreground group, except that only the session leader hears a hangup. */
static bool is_from_terminal(const siginfo_t *info)
{
	int signal = info->si_signo;
	return info->si_code == SI_KERNEL && (signal == SIGINT || signal == SIGQUIT ||
					      signal == SIGWINCH || is_stop_request(signal));
}

static bool is_for_using_terminal(const siginfo_t *info)
{
	return info->si_code == SI_KERNEL &&
	       (info->si_signo == SIGTTIN || info->si_signo == SIGTTOU);
}

static void forward_to_survivors(const struct tasks *tasks, const siginfo_t *info)
{
	int signal = info->si_signo;
	if (is_stop_request(signal) || signal == SIGCONT || signal == SIGWINCH)
		return;
	ARRAY_EACH (task, tasks->all) {
		pid_t id = (*task)->id;
		if (id == (*task)->process && !(is_from_terminal(info) && getpgid(id) == getpgrp()))
			kill(id, signal);
	}
}

static bool is_recent(uint64_t time)
{
	return time && clock_now() - time < SAME_SIGNAL_WITHIN;
}

/* Whether the command has a copy of its own, as the signal went to the whole group. */
static bool has_reached_command(const struct relay *relay, const siginfo_t *info)
{
	int signal = info->si_signo;
	/* What the recorder has just forwarded may have crossed that copy, and discarded it. */
	for (int earlier = 1; earlier < SIGRTMIN; earlier++)
		if (cancel_each_other(signal, earlier) && is_recent(relay->forward_times[earlier]))
			return false;
	const struct delivery *last = &relay->deliveries[signal];
	return (last->sender == info->si_pid && is_recent(last->time)) ||
	       (is_from_terminal(info) && getpgid(relay->command) == getpgrp());
}

static bool send_to_command(const struct relay *relay, const siginfo_t *info)
{
	int signal = info->si_signo;
	if ((signal == SIGCONT || is_from_terminal(info)) && has_own_group(relay->command))
		return killpg(relay->command, signal) == 0;
	if (info->si_code == SI_QUEUE)
		return sigqueue(relay->command, signal, info->si_value) == 0;
	return kill(relay->command, signal) == 0;
}

void relay_forward(struct relay *relay, const struct tasks *tasks, const siginfo_t *info,
		   bool is_known)
{
	int signal = info->si_signo;
	/* Another stage of the pipeline wants the terminal that the command was lent. */
	if (is_for_using_terminal(info) && has_own_group(relay->command) &&
	    own_group_take_terminal_back(relay->command)) {
		killpg(getpgrp(), SIGCONT);
		return;
	}
	if (is_stop_request(signal) || signal == SIGCONT)
		relay->stop_signal = signal == SIGCONT ? 0 : signal;
	/* The recorder's own writes can raise SIGPIPE and SIGXFSZ. */
	if (is_known || (info->si_code <= 0 && info->si_pid == getpid()))
		return;
	if (!relay->command) {
		forward_to_survivors(tasks, info);
		return;
	}
	if (!is_overtaken(signal) && !has_reached_command(relay, info) &&
	    send_to_command(relay, info))
		relay->forward_times[signal] = clock_now();
}

/* A signal that was meant to end the recorder must not stop at a wrapper script. */
void relay_note_end(struct relay *relay, const struct tasks *tasks, int wait_status)
{
	own_group_take_terminal_back(relay->command);
	relay->command = 0;
	if (WIFSIGNALED(wait_status) && relay->forward_times[WTERMSIG(wait_status)])
		forward_to_survivors(tasks, &(siginfo_t){.si_signo = WTERMSIG(wait_status)});
}

bool relay_grants_terminal(const struct relay *relay, const struct task *task,
			   const siginfo_t *info)
{
	return is_for_using_terminal(info) && getpgid(task->id) == relay->command &&
	       own_group_lend_terminal(relay->command);
}

void relay_note_delivery(struct relay *relay, const struct task *task, const siginfo_t *info)
{
	if (task->process != relay->command)
		return;
	relay->deliveries[info->si_signo] = (struct delivery){info->si_pid, clock_now()};
	/* A full-screen program reads Ctrl-Z as a key, and stops itself. */
	if (info->si_signo == SIGTSTP && info->si_pid == relay->command)
		relay->stop_signal = SIGTSTP;
	/* The rest of the job, and the recorder with it, would have had this signal too. */
	if (is_from_terminal(info) && has_own_group(relay->command))
		killpg(getpgrp(), info->si_signo);
}

void relay_note_pause(struct relay *relay, const struct task *task, bool is_job_stop)
{
	if (task->process == relay->command)
		relay->command_is_stopped = is_job_stop;
}
