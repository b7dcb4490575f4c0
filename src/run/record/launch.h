/* Starts the command as a traced child. */
#ifndef RUN_RECORD_LAUNCH_H
#define RUN_RECORD_LAUNCH_H

#include "run/record/record.h"
#include "run/record/relay.h"

struct launch {
	char *path; /* of the command, as found in PATH */
	pid_t process;
	int channel; /* to the child, until it executes the command; set it to -1 at first */
};

/* The child is on its way to execve() on return. It gets back the signal state in @relay. */
enum of_status launch_start(struct launch *launch, const struct record_request *request,
			    const struct relay *relay, enum start_failure *failure,
			    struct of_error *err);
/* Says why the child ended without executing the command. */
enum of_status launch_explain(const struct launch *launch, enum start_failure *failure,
			      struct of_error *err);
void launch_deinit(struct launch *launch);

#endif
