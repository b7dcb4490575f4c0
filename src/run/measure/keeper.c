#include "run/measure/keeper.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/clock.h"
#include "run/measure/process_tree.h"

/* No signal tells of a process that has become our child, so we look again this often. */
#define STOPPING_INTERVAL (20 * MILLISECONDS)
#define PATIENCE_AFTER_KILL (10 * SECOND)

struct keeper {
	struct keeper_state *state;
	pid_t parent;
	pid_t command;	    /* 0 once it is reaped */
	ARRAY(pid_t) asked; /* children that have had their SIGTERM: a second often means more */
};

static void sleep_until_woken(const struct timespec *limit)
{
	sigset_t wake_up;
	sigemptyset(&wake_up);
	sigaddset(&wake_up, SIGCHLD);
	sigtimedwait(&wake_up, NULL, limit);
}

static bool is_crash(int signal)
{
	return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
	       signal == SIGABRT || signal == SIGTRAP || signal == SIGSYS;
}

/* Returns whether any child is left. */
static bool reap(struct keeper *keeper)
{
	struct keeper_state *state = keeper->state;
	int status;
	pid_t child;
	while ((child = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
		if (WIFSIGNALED(status) && is_crash(WTERMSIG(status)))
			state->crash_signal = WTERMSIG(status);
		if (child == keeper->command) {
			keeper->command = 0;
			state->command_ended = clock_now();
			state->command = process_result_of(status);
			state->command_has_ended = true;
			if (getppid() == keeper->parent)
				kill(keeper->parent, SIGCHLD);
		} else if (WIFSIGNALED(status) && !state->had_to_stop) {
			state->fatal_signal = WTERMSIG(status);
		}
	}
	return child == 0;
}

static bool is_child(pid_t process)
{
	return waitid(P_PID, process, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

static void ask_to_end(struct keeper *keeper, pid_t child)
{
	ARRAY_EACH (asked, keeper->asked)
		if (*asked == child)
			return;
	kill(child, SIGTERM);
	kill(child, SIGCONT);
	(void)ARRAY_PUSH(keeper->asked, child, NULL);
}

/* A server ends its own workers. If it does not, they become our children in their turn. */
static pid_t signal_children(struct keeper *keeper)
{
	pid_t last = keeper->command;
	SCOPED(process_list) struct process_list list = process_list_open();
	for (pid_t process = last ? last : process_list_next(&list); process;
	     process = process_list_next(&list)) {
		if (!is_child(process))
			continue;
		if (keeper->state->had_to_kill)
			kill(process, SIGKILL);
		else
			ask_to_end(keeper, process);
		last = process;
	}
	return last;
}

static enum of_status stop(struct keeper *keeper, const struct keeper_orders *orders,
			   struct of_error *err)
{
	keeper->state->had_to_stop = true;
	uint64_t time_to_kill = clock_now() + orders->grace;
	do {
		keeper->state->had_to_kill = clock_now() > time_to_kill;
		pid_t survivor = signal_children(keeper);
		if (clock_now() > time_to_kill + PATIENCE_AFTER_KILL)
			return FAIL(err, OF_E_SYSTEM,
				    "%s: cannot end process %d, which it started; end it by hand, "
				    "and start the command as the user that it runs as",
				    orders->build, survivor);
		sleep_until_woken(&(struct timespec){.tv_nsec = STOPPING_INTERVAL});
	} while (reap(keeper));
	return OF_OK;
}

static enum of_status keep(struct keeper *keeper, const struct keeper_orders *orders,
			   struct of_error *err)
{
	/* A group of its own is spared when the parent's whole group is killed. */
	if (setpgid(0, 0) != 0 || prctl(PR_SET_NAME, "measure-keeper") != 0 ||
	    prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || prctl(PR_SET_PDEATHSIG, SIGCHLD) != 0 ||
	    setenv("ORDERFILE_BUILD", orders->build, true) != 0 ||
	    (orders->library_path && setenv("LD_LIBRARY_PATH", orders->library_path, true) != 0))
		return FAIL_SYSTEM(err, "%s: cannot prepare to run it", orders->build);
	keeper->state->started = clock_now();
	TRY(process_start(&orders->process, &keeper->command, err));
	while (reap(keeper)) {
		if (keeper->state->must_stop || getppid() != keeper->parent)
			return stop(keeper, orders, err);
		sleep_until_woken(NULL);
	}
	return OF_OK;
}

void keeper_run(const struct keeper_orders *orders, pid_t parent, struct keeper_state *state)
{
	sigset_t all;
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	struct keeper keeper = {.state = state, .parent = parent};
	state->status = keep(&keeper, orders, &state->error);
	getrusage(RUSAGE_CHILDREN, &state->usage);
	_exit(EXIT_SUCCESS);
}
