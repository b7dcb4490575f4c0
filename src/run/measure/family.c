#include "run/measure/family.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "run/clock.h"

enum of_status family_start(struct family *family, const struct keeper_orders *orders,
			    struct of_error *err)
{
	family->name = orders->build;
	family->interrupts = orders->process.interrupts;
	void *shared = mmap(NULL, sizeof *family->state, PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (shared == MAP_FAILED)
		return FAIL_NO_MEMORY(err);
	family->state = shared;
	/* If our parent left this ignored, we would not hear of the keeper's end. */
	signal(SIGCHLD, SIG_DFL);
	pid_t parent = getpid(), keeper = fork();
	if (keeper < 0)
		return FAIL_SYSTEM(err, "%s: cannot run", orders->process.arguments[0]);
	if (keeper == 0)
		keeper_run(orders, parent, family->state);
	family->keeper = keeper;
	return OF_OK;
}

static void reap_keeper(struct family *family, int options)
{
	int status = 0;
	if (!family->keeper || TEMP_FAILURE_RETRY(waitpid(family->keeper, &status, options)) == 0)
		return;
	family->keeper = 0;
	family->keeper_was_killed = status != 0;
}

enum of_status family_stop(struct family *family, struct of_error *err)
{
	if (family->keeper) {
		family->state->must_stop = true;
		kill(family->keeper, SIGCHLD);
		reap_keeper(family, 0);
	}
	if (family->keeper_was_killed)
		return FAIL(err, OF_E_SYSTEM,
			    "%s: the process that watched it was killed; see that nothing of it "
			    "still runs",
			    family->name);
	if (family->state->status != OF_OK)
		return FAIL(err, family->state->status, "%s", family->state->error.message);
	return OF_OK;
}

void family_deinit(struct family *family)
{
	if (!family->state)
		return;
	family_stop(family, NULL);
	munmap(family->state, sizeof *family->state);
}

bool family_has_ended(struct family *family)
{
	reap_keeper(family, WNOHANG);
	return !family->keeper;
}

bool family_command_has_ended(struct family *family)
{
	return family->state->command_has_ended || family_has_ended(family);
}

enum of_status family_sleep(const struct family *family, uint64_t deadline, struct of_error *err)
{
	uint64_t now = clock_now(), left = deadline > now ? deadline - now : 0;
	struct timespec limit = {(time_t)(left / SECOND), (long)(left % SECOND)};
	int received =
		sigtimedwait(&family->interrupts->held, NULL, deadline == NEVER ? NULL : &limit);
	if (received < 0 || received == SIGCHLD)
		return OF_OK;
	raise(received);
	return FAIL(err, OF_E_SYSTEM, "%s: interrupted", family->name);
}

enum of_status family_await_command(struct family *family, uint64_t deadline, struct of_error *err)
{
	/* It sleeps at least once, so that no run of quick commands can hide an interrupt. */
	TRY(family_sleep(family, 0, err));
	while (!family_command_has_ended(family) && clock_now() < deadline)
		TRY(family_sleep(family, deadline, err));
	return OF_OK;
}
