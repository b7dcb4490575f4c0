/* Signals to the recorder, which stands between the user and the program and must not be felt. */
#ifndef RUN_RECORD_RELAY_H
#define RUN_RECORD_RELAY_H

#include <signal.h>

#include "run/clock.h"
#include "run/record/tracee/tasks.h"

struct delivery {
	pid_t sender;
	uint64_t time;
};

struct relay {
	bool active;
	sigset_t taken, original_mask;
	struct sigaction original_child_action;
	pid_t command;			  /* 0 once it has ended */
	struct delivery deliveries[NSIG]; /* by signal: the last that the command got */
	int stop_signal;		  /* a request to suspend the job, or 0 */
	bool command_is_stopped;
	uint64_t suspend_time;
	uint64_t forward_times[NSIG]; /* by signal: when it was last sent on, or 0 */
};

/* From here on signals wait for relay_wait(). */
void relay_init(struct relay *relay);
/* Puts the mask and dispositions back as relay_init() found them. */
void relay_restore_signals(const struct relay *relay);
void relay_deinit(struct relay *relay);

/* Waits until @deadline for a signal; SIGCHLD stands for a stop. Gives false if none came. */
bool relay_wait(struct relay *relay, uint64_t deadline, siginfo_t *out);

/* Whether the command has @signal pending. Ask before the last stops are handled. */
bool relay_is_pending(const struct relay *relay, int signal);
/* Sends on a signal that the recorder got, unless it @is_known to the program or got there too. */
void relay_forward(struct relay *relay, const struct tasks *tasks, const siginfo_t *info,
		   bool is_known);

/* Whether @info would stop @task for using a terminal that it now has, and so must be dropped. */
bool relay_grants_terminal(const struct relay *relay, const struct task *task,
			   const siginfo_t *info);
void relay_note_delivery(struct relay *relay, const struct task *task, const siginfo_t *info);
void relay_note_end(struct relay *relay, const struct tasks *tasks, int wait_status);
void relay_note_pause(struct relay *relay, const struct task *task, bool is_job_stop);

#endif
