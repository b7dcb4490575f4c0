/*
 * A recording that outlasts the command that began it. The process that the user started, the
 * front, forks the recorder, passes signals on to it, and ends when the command does.
 *
 * TRACE.status is locked until the outcome is known. It gets the messages that come after the front
 * has ended, and then a last line with the outcome. Without that line, the recorder was killed.
 */
#ifndef RUN_RECORD_BACKGROUND_H
#define RUN_RECORD_BACKGROUND_H

#include <stdbool.h>

#include "base/error.h"

/* The recorder's side. In a zeroed one, the functions that take it do nothing. */
struct background {
	int status_file, front; /* descriptors, or 0 */
	bool has_left_front;
};

/*
 * Returns twice, like fork(): in the recorder at once, and in the front, with *@is_front set, when
 * it is time to end with *@wait_status.
 */
enum of_status background_start(struct background *background, const char *trace, bool *is_front,
				int *wait_status, struct of_error *err);
/* Once the command runs. What ends the front's job must not end the recorder and the daemons. */
void background_leave_session(const struct background *background);
/* Has the front end with @wait_status. Standard error then goes to TRACE.status. */
void background_leave_front(struct background *background, int wait_status);
/* Writes the outcome: a @failure, or NULL. Only the first call counts. */
void background_conclude(struct background *background, const struct of_error *failure);

/* Waits for the outcome of the recording into @trace, and gives @show the messages. */
enum of_status background_wait(const char *trace, void (*show)(const char *line),
			       struct of_error *err);

#endif
