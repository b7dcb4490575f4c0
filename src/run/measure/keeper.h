/*
 * The process that stands between us and a command. As a child subreaper it inherits whatever the
 * command orphans, so its descendants are exactly what the command started, however they detach.
 * It signals only its own children, whose ids cannot pass to another process before it reaps them.
 * It outlives its parent for long enough to end them, even if that was killed.
 *
 * The two share a `struct keeper_state`, and wake each other with SIGCHLD.
 */
#ifndef RUN_MEASURE_KEEPER_H
#define RUN_MEASURE_KEEPER_H

#include <stdatomic.h>
#include <sys/resource.h>

#include "base/array.h"
#include "run/process.h"

struct keeper_orders {
	struct process_spec process; /* its `interrupts` must be set */
	const char *build;	     /* the value of ORDERFILE_BUILD */
	const char *library_path;    /* that of LD_LIBRARY_PATH, or NULL to leave it */
	uint64_t grace;		     /* nanoseconds between SIGTERM and SIGKILL */
};

struct keeper_state {
	atomic_bool must_stop; /* all that the parent writes */
	_Atomic uint64_t started;

	atomic_bool command_has_ended; /* the next two hold from then on */
	struct process_result command;
	uint64_t command_ended;

	/* These hold once the keeper has ended. */
	struct rusage usage; /* of all that it reaped, and all that those did */
	bool had_to_stop;    /* something still ran when it was told to stop */
	bool had_to_kill;
	int fatal_signal; /* that ended an orphan before that, or 0 */
	int crash_signal; /* that any child crashed with, even while it was stopped; or 0 */
	enum of_status status;
	struct of_error error;
};

/* Call it in a new child of @parent. The keeper ends when it has no descendant left. */
_Noreturn void keeper_run(const struct keeper_orders *orders, pid_t parent,
			  struct keeper_state *state);

#endif
