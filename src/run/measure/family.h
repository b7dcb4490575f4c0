/* A command and every process that descends from it, none of which outlives the scope. */
#ifndef RUN_MEASURE_FAMILY_H
#define RUN_MEASURE_FAMILY_H

#include "run/measure/keeper.h"

struct family {
	const char *name;
	pid_t keeper; /* 0 once it is reaped */
	bool keeper_was_killed;
	struct keeper_state *state;
	const struct interrupts *interrupts;
};

/* Fills in a zeroed @family. A command that cannot be run is reported by family_stop(). */
enum of_status family_start(struct family *family, const struct keeper_orders *orders,
			    struct of_error *err);
/* Ends what still runs, and waits for that. All of family->state holds after a success. */
enum of_status family_stop(struct family *family, struct of_error *err);
void family_deinit(struct family *family);

bool family_has_ended(struct family *family);
/* Others of the family may still run. */
bool family_command_has_ended(struct family *family);

/*
 * Sleeps until @deadline at most, and less if something happens to any family. On an interrupt it
 * fails, and leaves the signal pending.
 */
enum of_status family_sleep(const struct family *family, uint64_t deadline, struct of_error *err);
/* Sleeps until the command has ended or @deadline has come. */
enum of_status family_await_command(struct family *family, uint64_t deadline, struct of_error *err);

#endif
