#include "run/measure/start.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "run/clock.h"
#include "run/measure/family.h"
#include "run/measure/process_tree.h"

#define LONGEST_GRACE (10 * SECOND)
#define TIME_BEFORE_HINT (10 * SECOND)
/* A --ready command may itself wait for the server, so no answer this soon means "not ready". */
#define TIME_TO_SEEM_READY (SECOND / 2)
#define SHORTEST_POLL_PAUSE MILLISECONDS
#define SHORTEST_SAMPLING_PAUSE (20 * MILLISECONDS)

enum {
	BYTES_PER_BLOCK = 512,
	BYTES_PER_KIB = 1024,
	/* Pauses grow, so that looking at a server costs it little. */
	WAIT_PER_POLL_PAUSE = 50,
	PAUSE_PER_SAMPLING_TIME = 20,
	SHELL_CANNOT_RUN = 126,
	SHELL_CANNOT_FIND = 127,
	LAST_WORDS_SIZE = 240,
};

/* Where a command's output goes: a file with no name, or nowhere. */
struct log {
	bool is_kept;
	int descriptor;
	char path[32];
};

struct start {
	const struct starter *starter;
	const struct subject *subject;
	struct family family;
	struct log log, client_log;
	struct start_sample sample;
	uint64_t sampling_time; /* the CPU time that the last look at its memory took */
};

static void log_deinit(struct log *log)
{
	if (log->is_kept)
		close(log->descriptor);
}

static void start_deinit(struct start *start)
{
	family_deinit(&start->family);
	log_deinit(&start->log);
	log_deinit(&start->client_log);
}

/* The log only adds to a message, so a start goes on without it. */
static void log_keep(struct log *log)
{
	log->descriptor = open(temporary_directory(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	log->is_kept = log->descriptor >= 0;
	snprintf(log->path, sizeof log->path, "/proc/self/fd/%d", log->descriptor);
}

/* Adds the last line of the log to the failure in @err. */
static enum of_status quote(const struct log *log, enum of_status status, struct of_error *err)
{
	char tail[LAST_WORDS_SIZE] = "";
	if (!log->is_kept)
		return status;
	off_t from = lseek(log->descriptor, 0, SEEK_END) - (off_t)sizeof tail + 1;
	if (pread(log->descriptor, tail, sizeof tail - 1, MAX(from, 0)) <= 0)
		return status;
	const char *text = text_trim(tail), *line = strrchr(text, '\n');
	return FAIL(err, status, "%s (its last output: %s)", err->message, line ? line + 1 : text);
}

static double seconds_between(uint64_t from, uint64_t to)
{
	return (double)(to - from) / SECOND;
}

/* In nanoseconds, or NEVER. */
static uint64_t timeout_of(const struct start *start)
{
	double timeout = start->starter->request->timeout;
	return timeout > 0 && timeout < INT_MAX ? (uint64_t)(timeout * SECOND) : NEVER;
}

static uint64_t deadline_from_now(const struct start *start)
{
	return timeout_of(start) == NEVER ? NEVER : clock_now() + timeout_of(start);
}

static struct keeper_orders orders_for(const struct start *start, const char *const *arguments,
				       const struct log *log)
{
	return (struct keeper_orders){
		.process = {.arguments = arguments,
			    .input_path = "/dev/null",
			    .output_path = log->is_kept ? log->path : "/dev/null",
			    .interrupts = start->starter->interrupts},
		.build = start->subject->build,
		.grace = MIN(timeout_of(start), LONGEST_GRACE)};
}

static enum of_status start_build(struct start *start, struct of_error *err)
{
	struct keeper_orders orders = orders_for(start, start->subject->command.items, &start->log);
	orders.library_path = start->subject->library_path;
	return family_start(&start->family, &orders, err);
}

/* A family of its own keeps a client out of the server's figures. */
static enum of_status start_client(const struct start *start, const char *command,
				   struct family *client, struct of_error *err)
{
	const char *arguments[] = {"/bin/sh", "-c", command, NULL};
	struct keeper_orders orders = orders_for(start, arguments, &start->client_log);
	return family_start(client, &orders, err);
}

static enum of_status sample_memory(struct start *start, struct of_error *err)
{
	clock_t before = clock();
	struct tree_memory memory;
	TRY(process_tree_memory(start->family.keeper, &memory, err));
	double *all = &start->sample.values[METRIC_PROPORTIONAL_BYTES];
	double *code = &start->sample.values[METRIC_PROPORTIONAL_CODE_BYTES];
	*all = MAX(*all, (double)memory.bytes);
	*code = MAX(*code, (double)memory.code_bytes);
	start->sample.processes = MAX(start->sample.processes, memory.processes);
	start->sampling_time = (uint64_t)(clock() - before) * (SECOND / CLOCKS_PER_SEC);
	return OF_OK;
}

static uint64_t time_of_next_sample(const struct start *start)
{
	return clock_now() +
	       MAX(SHORTEST_SAMPLING_PAUSE, start->sampling_time * PAUSE_PER_SAMPLING_TIME);
}

static enum of_status refuse_signal(const struct start *start, int signal, struct of_error *err)
{
	return FAIL(err, OF_E_INPUT, "%s: the run was ended by a signal (%s); try it by hand",
		    start->subject->build, strsignal(signal));
}

/* A build that fails early would look like a great gain. */
static enum of_status check_ending(struct starter *starter, const struct start *start,
				   struct of_error *err)
{
	const struct measure_request *request = starter->request;
	const struct process_result *result = &start->family.state->command;
	const char *path = start->subject->build;
	if (result->signal)
		return refuse_signal(start, result->signal, err);
	if (starter->starts == 0 && result->status != 0 && request->is_gate)
		return FAIL(
			err, OF_E_INPUT,
			"%s: the run exits with status %d, so --fail-on-loss cannot tell that it "
			"does its work; mend the command, or start it from a script that exits "
			"with 0 if all is well",
			path, result->status);
	if (starter->starts == 0 && result->status != 0)
		warnings_add(request->warnings,
			     "%s: the run exits with status %d; make sure that it does its work",
			     path, result->status);
	if (starter->starts == 0 && start->family.state->had_to_stop)
		warnings_add(request->warnings,
			     "%s: the run leaves processes behind, which are ended; if it starts a "
			     "server, add --ready",
			     path);
	if (starter->starts == 0)
		starter->expected_status = result->status;
	if (result->status != starter->expected_status)
		return FAIL(
			err, OF_E_INPUT,
			"%s: the run exited with status %d, and the first run of %s with %d, so "
			"they did different work; try both by hand",
			path, result->status, request->builds[BEFORE], starter->expected_status);
	return OF_OK;
}

/* A program whose memory cannot be read still has its other figures. */
static enum of_status await_program(struct starter *starter, struct start *start, uint64_t deadline,
				    struct of_error *err)
{
	struct family *program = &start->family;
	while (starter->samples_memory) {
		TRY(family_await_command(program, MIN(deadline, time_of_next_sample(start)), err));
		if (family_command_has_ended(program) || clock_now() >= deadline)
			return OF_OK;
		struct of_error problem;
		starter->samples_memory = sample_memory(start, &problem) == OF_OK;
		if (!starter->samples_memory)
			warnings_add(starter->request->warnings, "%s", problem.message);
	}
	return family_await_command(program, deadline, err);
}

static enum of_status run_program(struct starter *starter, struct start *start,
				  struct of_error *err)
{
	const struct measure_request *request = starter->request;
	struct family *program = &start->family;
	TRY(start_build(start, err));
	uint64_t deadline = deadline_from_now(start);
	if (starter->starts == 0 && deadline == NEVER) {
		TRY(family_await_command(program, clock_now() + TIME_BEFORE_HINT, err));
		if (!family_command_has_ended(program))
			warnings_add(request->warnings,
				     "%s: still running; if it is a server, interrupt this and add "
				     "--ready",
				     start->subject->build);
	}
	TRY(await_program(starter, start, deadline, err));
	bool has_ended = family_command_has_ended(program);
	TRY(family_stop(program, err));
	if (!has_ended)
		return FAIL(err, OF_E_INPUT,
			    "%s: still ran after %g s; if it is a server, add --ready, and "
			    "otherwise raise --timeout",
			    start->subject->build, request->timeout);
	start->sample.values[METRIC_WALL_SECONDS] =
		seconds_between(program->state->started, program->state->command_ended);
	return check_ending(starter, start, err);
}

/* The first process may exit with 0 and leave a daemon behind. */
static enum of_status check_server(struct start *start, struct of_error *err)
{
	struct family *server = &start->family;
	const struct process_result *first = &server->state->command;
	if (!family_has_ended(server) && !(server->state->command_has_ended && first->status != 0))
		return OF_OK;
	TRY(family_stop(server, err));
	int signal = first->signal ? first->signal : server->state->fatal_signal;
	if (signal)
		return quote(&start->log, refuse_signal(start, signal, err), err);
	error_set(err, OF_E_INPUT,
		  "%s: the server ended with status %d before it was measured; it must run until "
		  "it is stopped",
		  start->subject->build, first->status);
	return quote(&start->log, OF_E_INPUT, err);
}

/* Runs the --ready command once. *@ready is when it succeeded, or NEVER. */
static enum of_status ask_if_ready(struct start *start, uint64_t deadline, uint64_t *ready,
				   struct of_error *err)
{
	SCOPED(family) struct family client = {0};
	TRY(start_client(start, start->starter->request->scenario.ready, &client, err));
	while (!family_command_has_ended(&client) && clock_now() < deadline) {
		if (start->family.state)
			TRY(check_server(start, err));
		TRY(family_sleep(&client, deadline, err));
	}
	bool has_answered = family_command_has_ended(&client);
	TRY(family_stop(&client, err));
	int status = client.state->command.status;
	if (has_answered && (status == SHELL_CANNOT_RUN || status == SHELL_CANNOT_FIND)) {
		error_set(err, OF_E_USAGE,
			  "the shell cannot run the --ready command (status %d); try it by hand",
			  status);
		return quote(&start->client_log, OF_E_USAGE, err);
	}
	*ready = has_answered && status == 0 ? client.state->command_ended : NEVER;
	return OF_OK;
}

static enum of_status await_ready(struct start *start, struct of_error *err)
{
	uint64_t began = clock_now(), deadline = deadline_from_now(start), ready;
	for (;;) {
		TRY(ask_if_ready(start, deadline, &ready, err));
		TRY(check_server(start, err));
		if (ready != NEVER)
			break;
		uint64_t now = clock_now();
		uint64_t next = now + MAX(SHORTEST_POLL_PAUSE, (now - began) / WAIT_PER_POLL_PAUSE);
		if (next >= deadline) {
			error_set(err, OF_E_INPUT,
				  "%s: not ready after %g s; try it and the --ready command by "
				  "hand, or raise --timeout",
				  start->subject->build, start->starter->request->timeout);
			return quote(&start->log, OF_E_INPUT, err);
		}
		do
			TRY(family_sleep(&start->family, next, err));
		while (clock_now() < next);
	}
	uint64_t started = start->family.state->started;
	start->sample.values[METRIC_READY_SECONDS] = seconds_between(MIN(started, ready), ready);
	return OF_OK;
}

/* Memory is sampled meanwhile, since a process for each connection is gone by the end. */
static enum of_status await_workload(struct start *start, struct family *client,
				     struct of_error *err)
{
	for (uint64_t deadline = deadline_from_now(start);;) {
		TRY(family_await_command(client, MIN(deadline, time_of_next_sample(start)), err));
		if (family_command_has_ended(client))
			return OF_OK;
		if (clock_now() >= deadline)
			return FAIL(err, OF_E_INPUT,
				    "%s: the workload still ran after %g s; shorten it, or raise "
				    "--timeout",
				    start->subject->build, start->starter->request->timeout);
		TRY(check_server(start, err));
		TRY(sample_memory(start, err));
	}
}

static enum of_status run_workload(struct start *start, struct of_error *err)
{
	SCOPED(family) struct family client = {0};
	TRY(start_client(start, start->starter->request->scenario.workload, &client, err));
	TRY(await_workload(start, &client, err));
	TRY(family_stop(&client, err));
	TRY(check_server(start, err));
	if (client.state->command.status != 0) {
		error_set(err, OF_E_INPUT, "%s: the workload exited with status %d; try it by hand",
			  start->subject->build, client.state->command.status);
		return quote(&start->client_log, OF_E_INPUT, err);
	}
	start->sample.values[METRIC_WORKLOAD_SECONDS] =
		seconds_between(client.state->started, client.state->command_ended);
	return OF_OK;
}

static enum of_status run_server(struct starter *starter, struct start *start, struct of_error *err)
{
	const struct scenario *scenario = &starter->request->scenario;
	/* Only the first start of each build, which is not counted, pays for writing its output. */
	if (starter->starts < BUILD_COUNT) {
		log_keep(&start->log);
		log_keep(&start->client_log);
	}
	TRY(start_build(start, err));
	if (scenario->ready)
		TRY(await_ready(start, err));
	if (scenario->workload)
		TRY(run_workload(start, err));
	TRY(sample_memory(start, err));
	TRY(check_server(start, err));
	double *values = start->sample.values;
	values[METRIC_WALL_SECONDS] =
		values[METRIC_READY_SECONDS] + values[METRIC_WORKLOAD_SECONDS];
	return family_stop(&start->family, err);
}

enum of_status start_prepare(const struct starter *starter, const struct subject *subject,
			     struct of_error *err)
{
	if (!starter->request->scenario.ready)
		return OF_OK;
	SCOPED(start) struct start start = {.starter = starter, .subject = subject};
	log_keep(&start.client_log);
	uint64_t deadline = clock_now() + TIME_TO_SEEM_READY, ready;
	TRY(ask_if_ready(&start, deadline, &ready, err));
	if (ready > deadline)
		return OF_OK;
	return FAIL(err, OF_E_USAGE,
		    "%s: the --ready command succeeds before the server is started; stop any other "
		    "copy, and have the command ask the server itself, as a file may be left over",
		    subject->build);
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

enum of_status start_once(struct starter *starter, const struct subject *subject,
			  struct start_sample *sample, struct of_error *err)
{
	SCOPED(start) struct start start = {.starter = starter, .subject = subject};
	TRY(scenario_is_server(&starter->request->scenario) ? run_server(starter, &start, err)
							    : run_program(starter, &start, err));
	starter->starts++;
	if (start.family.state->had_to_kill && !starter->has_warned_of_kill) {
		warnings_add(starter->request->warnings,
			     "%s: SIGTERM did not end it in time, so it was killed; the next start "
			     "may have to recover from that",
			     subject->build);
		starter->has_warned_of_kill = true;
	}
	const struct rusage *usage = &start.family.state->usage;
	*sample = start.sample;
	sample->crash_signal = start.family.state->crash_signal;
	sample->values[METRIC_MAJOR_FAULTS] = (double)usage->ru_majflt;
	sample->values[METRIC_BYTES_READ] = (double)usage->ru_inblock * BYTES_PER_BLOCK;
	sample->values[METRIC_RESIDENT_BYTES] = (double)usage->ru_maxrss * BYTES_PER_KIB;
	sample->values[METRIC_CPU_SECONDS] =
		seconds_of(usage->ru_utime) + seconds_of(usage->ru_stime);
	return OF_OK;
}
