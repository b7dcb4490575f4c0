/* Starts a command, with no shell in between, and waits for it. */
#ifndef RUN_PROCESS_H
#define RUN_PROCESS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

#include "base/memory.h"

/*
 * Puts off the signals that end a program until the end of a scope, so that it can clean up first:
 *   SCOPED(interrupts) struct interrupts interrupts = interrupts_hold();
 */
struct interrupts {
	sigset_t held, old_mask;
};

struct interrupts interrupts_hold(void);
void interrupts_deinit(struct interrupts *interrupts);

struct process_spec {
	const char *const *arguments; /* ends with NULL; the first is looked up in PATH */
	const char *input_path;	      /* for standard input; NULL inherits it */
	const char *output_path;      /* for standard output and error; NULL inherits them */
	const char *error_path;	      /* if set, standard error goes there instead */
	bool inherits_errors;	      /* standard error does not follow `output_path` */
	/* If set, a held signal goes on to the command and all it started, and the run fails. */
	const struct interrupts *interrupts;
	const char *setting; /* NAME=VALUE, for the command's environment; or NULL */
};

struct process_result {
	int status; /* as a shell gives it: the exit status, or 128 plus the signal */
	int signal; /* the one that ended it, or 0 */
};

struct process_result process_result_of(int wait_status);

/* Leaves the waiting, and the passing on of signals, to the caller. */
enum of_status process_start(const struct process_spec *spec, pid_t *child, struct of_error *err);

/* Succeeds if the command ran, whatever its status. */
enum of_status process_run(const struct process_spec *spec, struct process_result *result,
			   struct of_error *err);

#endif
