/* The course of a recording: its start, the event loop, its timers and its end. */
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "base/path.h"
#include "base/text.h"
#include "run/record/data_watch.h"
#include "run/record/stops.h"

enum {
	PROCESSES_NAMED = 8
};

static enum of_status check_pattern(const struct recorder *recorder, size_t index,
				    struct of_error *err)
{
	const struct pattern_outcome *outcome = &recorder->targets.patterns[index];
	const char *pattern = recorder->request->module_patterns.items[index];
	if (outcome->matched)
		return OF_OK;
	if (outcome->near_miss)
		return FAIL(
			err, OF_E_INPUT,
			"--module '%s' matched nothing, but %s was loaded; a whole file name or "
			"path must match, as in --module '%s'",
			pattern, outcome->near_miss, path_file_name(outcome->near_miss));
	return FAIL(
		err, OF_E_INPUT,
		"--module '%s' matched nothing that %s loaded; give the whole file name or path "
		"of a program or library that it runs, or a pattern such as 'libname.so*'",
		pattern, recorder->request->command[0]);
}

/* Always fails, with the likeliest reason. */
static enum of_status explain_no_calls(const struct recorder *recorder, struct of_error *err)
{
	const struct record_request *request = recorder->request;
	if (!recorder->tasks.queue.none_left)
		return FAIL(err, OF_E_INPUT,
			    "--duration was over before any recorded function ran; give a longer "
			    "one, and check that --module names what %s runs",
			    request->command[0]);
	for (size_t i = 0; i < request->module_patterns.count; i++)
		TRY(check_pattern(recorder, i, err));
	ARRAY_EACH (target, recorder->targets.all)
		if ((*target)->binary && (*target)->list->skipped && !(*target)->list->functions)
			return FAIL(err, OF_E_USAGE,
				    "--skip matches every function of %s; give a narrower pattern",
				    (*target)->path);
	int status = recorder->wait_status;
	if (status != 0)
		return FAIL(err, OF_E_INPUT,
			    "%s failed (%s %d) before any function with a symbol ran; check that "
			    "it runs on its own",
			    request->command[0], WIFEXITED(status) ? "status" : "signal",
			    WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
	return FAIL(err, OF_E_INPUT,
		    "no function with a symbol ran; name, with --module, an unstripped program or "
		    "library that %s uses",
		    request->command[0]);
}

static enum of_status finish_trace(struct recorder *recorder, struct of_error *err)
{
	const struct record_request *request = recorder->request;
	struct of_error cause;
	if (recorder->journal.first_calls == 0 && explain_no_calls(recorder, &cause) != OF_OK)
		return FAIL(err, cause.status, "%s: not written, as the recording is empty: %s",
			    request->trace, cause.message);
	TRY(journal_finish(&recorder->journal, err));
	for (size_t i = 0; i < request->module_patterns.count; i++)
		if (check_pattern(recorder, i, &cause) != OF_OK)
			warnings_add(request->warnings, "%s", cause.message);
	struct record_summary summary = {.trace = request->trace,
					 .called = recorder->journal.first_calls,
					 .runs_on = !recorder->tasks.queue.none_left};
	ARRAY_EACH (target, recorder->targets.all) {
		if ((*target)->module == NO_INDEX)
			continue;
		summary.modules++;
		summary.functions += (*target)->list->functions;
		summary.unarmed += (*target)->unarmed;
		summary.unsized += (*target)->list->unsized;
		summary.skipped += (*target)->list->skipped;
	}
	request->on_trace_finished(&summary);
	return OF_OK;
}

static void end_recording(struct recorder *recorder)
{
	data_watch_collect_all(recorder);
	if (!recorder->recording)
		return;
	if (!recorder->tasks.queue.none_left)
		recorder_remove_traps(recorder);
	struct of_error cause;
	if (finish_trace(recorder, &cause) != OF_OK)
		recorder_give_up(recorder, &cause);
}

static void end_startup(struct recorder *recorder)
{
	if (recorder->recording && !recorder->startup_is_over)
		recorder_log(recorder, &(struct event){.kind = EVENT_PHASE, .amount = 1});
	recorder->startup_is_over = true;
	recorder->phase_time = NEVER;
}

/* Says why the recorder has not exited, when a user would expect it to. */
static void explain_waiting(struct recorder *recorder)
{
	recorder->waiting_time = NEVER;
	if (recorder->failure.status != OF_OK)
		warnings_add(recorder->request->warnings,
			     "the recording has stopped, and the program runs on: %s",
			     recorder->failure.message);
	if (recorder->relay.command)
		return;
	char list[PROCESSES_NAMED * 96] = "";
	size_t length = 0, named = 0;
	ARRAY_EACH (task, recorder->tasks.all) {
		struct proc_status status;
		if ((*task)->id != (*task)->process || !proc_read_status((*task)->id, &status))
			continue;
		if (named++ == PROCESSES_NAMED) {
			snprintf(list + length, sizeof list - length, " and more");
			break;
		}
		length += snprintf(list + length, sizeof list - length, "%s%d (%s)",
				   length ? ", " : "", status.process, status.name);
	}
	if (named)
		recorder->request->on_waiting(list);
}

/* Acts on the timers that are due, and gives the time of the next. */
static uint64_t run_timers(struct recorder *recorder)
{
	uint64_t now = clock_now();
	if (recorder->phase_time <= now)
		end_startup(recorder);
	if (recorder->end_time <= now)
		end_recording(recorder);
	if (recorder->waiting_time <= now)
		explain_waiting(recorder);
	uint64_t next = recorder->phase_time;
	next = recorder->end_time < next ? recorder->end_time : next;
	return recorder->waiting_time < next ? recorder->waiting_time : next;
}

static enum of_status handle_queued_stops(struct recorder *recorder, struct of_error *err)
{
	for (struct stop stop; stop_queue_take(&recorder->tasks.queue, &stop);)
		TRY(handle_stop(recorder, &stop, err));
	return OF_OK;
}

static enum of_status handle_ready_stops(struct recorder *recorder, struct of_error *err)
{
	TRY(stop_queue_sweep(&recorder->tasks.queue, err));
	return handle_queued_stops(recorder, err);
}

static enum of_status wait_and_handle(struct recorder *recorder, struct of_error *err)
{
	struct stop_queue *queue = &recorder->tasks.queue;
	uint64_t timer = run_timers(recorder), sweep = stop_queue_deadline(queue);
	siginfo_t info;
	if (!relay_wait(&recorder->relay, timer < sweep ? timer : sweep, &info))
		return handle_ready_stops(recorder, err);
	if (info.si_signo == SIGCHLD) {
		TRY(stop_queue_notice(queue, info.si_pid, err));
		return handle_queued_stops(recorder, err);
	}
	if (info.si_signo == SIGUSR1) {
		end_startup(recorder);
		return OF_OK;
	}
	/* A signal to the whole group is by now pending in the command, or among its stops. */
	bool was_pending = relay_is_pending(&recorder->relay, info.si_signo);
	/* One from the program is meant for its parent or its group, and must not come back. */
	bool is_internal = info.si_code <= 0 && tasks_find(&recorder->tasks, info.si_pid);
	TRY(handle_ready_stops(recorder, err));
	relay_forward(&recorder->relay, &recorder->tasks, &info, was_pending || is_internal);
	return OF_OK;
}

static uint64_t time_after(uint64_t start, double seconds)
{
	return seconds > 0 && seconds < 1e9 ? start + (uint64_t)(seconds * 1e9) : NEVER;
}

enum of_status recorder_run(struct recorder *recorder, int *wait_status, struct of_error *err)
{
	recorder->start_time = clock_now();
	recorder->phase_time = time_after(recorder->start_time, recorder->request->phase_after);
	recorder->end_time = time_after(recorder->start_time, recorder->request->duration);
	while (recorder->relay.command)
		TRY(wait_and_handle(recorder, err));
	TRY(handle_ready_stops(recorder, err));
	if (!recorder->tasks.queue.none_left)
		recorder->request->on_command_ended(recorder->wait_status);
	while (!recorder->tasks.queue.none_left)
		TRY(wait_and_handle(recorder, err));
	end_recording(recorder);
	*wait_status = recorder->wait_status;
	if (recorder->failure.status != OF_OK)
		return FAIL(err, recorder->failure.status, "%s", recorder->failure.message);
	return OF_OK;
}

/* A traced process keeps a descriptor. The command has the limit that it was started with. */
static void raise_descriptor_limit(void)
{
	struct rlimit limit;
	if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

static enum of_status check_system(const char *command, struct of_error *err)
{
	struct of_error cause;
	if (!processor.name)
		return FAIL(err, OF_E_USAGE,
			    "%s: cannot record: `record` works only on x86-64 and AArch64; on this "
			    "processor, build the program with the instrumentation runtime",
			    command);
	if (remote_check_descriptors(&cause) != OF_OK || proc_init(&cause) != OF_OK)
		return FAIL(err, cause.status, "%s: cannot record: %s", command, cause.message);
	return OF_OK;
}

static enum of_status load_command(struct recorder *recorder, enum start_failure *failure,
				   struct of_error *err)
{
	pid_t id = recorder->relay.command = recorder->launch.process;
	struct task *task;
	TRY(tasks_add(&recorder->tasks, id, id, &task, err));
	TRY(space_create(id, NULL, &task->space, err));
	TRY(task_set_action(task, (struct kernel_action){0}, err));
	while (!recorder->command_loaded) {
		if (!recorder->relay.command)
			return launch_explain(&recorder->launch, failure, err);
		TRY(stop_queue_wait(&recorder->tasks.queue, err));
		TRY(handle_queued_stops(recorder, err));
	}
	return OF_OK;
}

enum of_status recorder_start(const struct record_request *request, struct recorder **out,
			      enum start_failure *failure, struct of_error *err)
{
	*failure = START_RECORDER_FAILED;
	AUTO(recorder) struct recorder *recorder = NULL;
	TRY(ALLOCATE(recorder, 1, err));
	recorder->request = request;
	recorder->launch.channel = -1;
	recorder->waiting_time = NEVER;
	TRY(check_system(request->command[0], err));
	TRY(targets_init(&recorder->targets, request, err));
	recorder->emulation =
		(struct emulation){.targets = &recorder->targets, .journal = &recorder->journal};
	relay_init(&recorder->relay);
	TRY(launch_start(&recorder->launch, request, &recorder->relay, failure, err));
	raise_descriptor_limit();
	TRY(load_command(recorder, failure, err));
	*out = TAKE(recorder);
	return OF_OK;
}

void recorder_free(struct recorder *recorder)
{
	if (!recorder)
		return;
	tasks_deinit(&recorder->tasks);
	emulation_deinit(&recorder->emulation);
	journal_deinit(&recorder->journal);
	targets_deinit(&recorder->targets);
	launch_deinit(&recorder->launch);
	relay_deinit(&recorder->relay);
	proc_deinit();
	free(recorder);
}
