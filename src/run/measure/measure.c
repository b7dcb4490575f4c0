#include "run/measure/measure.h"

#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/path.h"
#include "run/measure/page_cache.h"
#include "run/measure/subject.h"

enum {
	BYTES_PER_BLOCK = 512,
	BYTES_PER_KIB = 1024
};

struct trial {
	const struct measure_request *request;
	const struct interrupts *interrupts;
	struct subject subjects[BUILD_COUNT];
	start_sample_array samples[START_KIND_COUNT][BUILD_COUNT];
	struct residency after_cold_start[BUILD_COUNT];
	int expected_status; /* that of the very first start; -1 before it */
};

static void trial_deinit(struct trial *trial)
{
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		subject_deinit(&trial->subjects[build]);
		residency_deinit(&trial->after_cold_start[build]);
		free(trial->samples[START_COLD][build].items);
		free(trial->samples[START_WARM][build].items);
	}
}

/* A build that fails early would look like a great gain. */
static enum of_status check_ending(struct trial *trial, int build,
				   const struct process_result *result, struct of_error *err)
{
	const char *path = trial->request->builds[build];
	if (result->signal)
		return FAIL(err, OF_E_INPUT,
			    "%s: the run was ended by a signal (%s); try it by hand", path,
			    strsignal(result->signal));
	if (trial->expected_status < 0 && result->status != 0)
		warnings_add(trial->request->warnings,
			     "%s: the run exits with status %d; make sure that it does its work",
			     path, result->status);
	if (trial->expected_status < 0)
		trial->expected_status = result->status;
	if (result->status != trial->expected_status)
		return FAIL(
			err, OF_E_INPUT,
			"%s: the run exited with status %d, and the first run of %s with %d, so "
			"they did different work; try both by hand",
			path, result->status, trial->request->builds[BEFORE],
			trial->expected_status);
	return OF_OK;
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

/* With NULL for @samples, the start is not counted. */
static enum of_status start(struct trial *trial, int build, start_sample_array *samples,
			    struct of_error *err)
{
	const struct subject *subject = &trial->subjects[build];
	struct process_spec spec = {.arguments = subject->command.items,
				    .input_path = "/dev/null",
				    .output_path = "/dev/null",
				    .setting = subject->setting,
				    .interrupts = trial->interrupts};
	struct process_result result;
	TRY(process_run(&spec, &result, err));
	TRY(check_ending(trial, build, &result, err));
	const struct rusage *usage = &result.usage;
	struct start_sample sample = {{
		[METRIC_MAJOR_FAULTS] = (double)usage->ru_majflt,
		[METRIC_BYTES_READ] = (double)usage->ru_inblock * BYTES_PER_BLOCK,
		[METRIC_RESIDENT_BYTES] = (double)usage->ru_maxrss * BYTES_PER_KIB,
		[METRIC_WALL_SECONDS] = result.seconds,
		[METRIC_CPU_SECONDS] = seconds_of(usage->ru_utime) + seconds_of(usage->ru_stime),
	}};
	return samples ? ARRAY_PUSH(*samples, sample, err) : OF_OK;
}

static enum of_status refuse_unused_library(const char *file, struct of_error *err)
{
	return FAIL(err, OF_E_USAGE,
		    "%s: the command did not load it; give --module the exact file name that the "
		    "program asks the loader for (a full path, DT_RPATH or a script that sets "
		    "LD_LIBRARY_PATH bypasses it)",
		    file);
}

/* Without a cold start, the page cache cannot show that the command loads the library. */
static enum of_status start_watching_library(struct trial *trial, int build, struct of_error *err)
{
	const char *file = trial->subjects[build].file;
	int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	bool is_watched = watcher >= 0 && inotify_add_watch(watcher, file, IN_OPEN) >= 0;
	enum of_status status = start(trial, build, NULL, err);
	struct inotify_event event;
	if (status == OF_OK && is_watched && read(watcher, &event, sizeof event) < 0)
		status = refuse_unused_library(file, err);
	if (watcher >= 0)
		close(watcher);
	return status;
}

static enum of_status start_cold(struct trial *trial, int build, struct of_error *err)
{
	const char *file = trial->subjects[build].file;
	TRY(page_cache_evict(file, err));
	TRY(start(trial, build, &trial->samples[START_COLD][build], err));
	TRY(page_cache_inspect(file, &trial->after_cold_start[build], err));
	if (residency_count(&trial->after_cold_start[build]) == 0)
		return refuse_unused_library(file, err);
	return OF_OK;
}

static enum of_status run_rounds(struct trial *trial, struct of_error *err)
{
	const struct measure_request *request = trial->request;
	/* So that the first build does not pay for reading what both of them need. */
	for (int build = BEFORE; build < BUILD_COUNT; build++)
		TRY(request->warm_only && request->module
			    ? start_watching_library(trial, build, err)
			    : start(trial, build, NULL, err));
	for (size_t round = 0; round < request->runs; round++) {
		if (request->show_progress)
			request->show_progress(round, request->runs);
		for (size_t turn = 0; turn < BUILD_COUNT; turn++) {
			int build = (round + turn) % BUILD_COUNT;
			if (!request->warm_only)
				TRY(start_cold(trial, build, err));
			TRY(start(trial, build, &trial->samples[START_WARM][build], err));
		}
	}
	return OF_OK;
}

static enum of_status summarize_cold_starts(struct trial *trial, struct measurement *measurement,
					    struct of_error *err)
{
	TRY(measurement_compare(measurement, START_COLD, trial->samples[START_COLD], err));
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		AUTO(binary) struct binary *layout = NULL;
		TRY(binary_open_layout(trial->subjects[build].file, &layout, err));
		TRY(measurement_add_reads(measurement, build, layout,
					  &trial->after_cold_start[build], err));
	}
	return measurement_advise(measurement, err);
}

enum of_status measure_builds(const struct measure_request *request,
			      struct measurement *measurement, struct of_error *err)
{
	if (request->runs < MEASURE_FEWEST_RUNS || request->runs > MEASURE_MOST_RUNS)
		return FAIL(err, OF_E_USAGE, "--runs takes a number from %d to %d",
			    MEASURE_FEWEST_RUNS, MEASURE_MOST_RUNS);
	SCOPED(interrupts) struct interrupts interrupts = interrupts_hold();
	SCOPED(trial)
	struct trial trial = {.request = request, .interrupts = &interrupts, .expected_status = -1};
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		TRY(subject_init(&trial.subjects[build], request, build, err));
		TRY(arena_string(&measurement->arena, trial.subjects[build].file,
				 &measurement->paths[build], err));
	}
	if (paths_are_one_file(trial.subjects[BEFORE].file, trial.subjects[AFTER].file) &&
	    !paths_are_one_file(request->builds[BEFORE], request->builds[AFTER]))
		return FAIL(err, OF_E_USAGE,
			    "%s: both programs load this one file; give the two libraries as the "
			    "builds, and the command after --",
			    trial.subjects[BEFORE].file);
	TRY(run_rounds(&trial, err));
	TRY(measurement_compare(measurement, START_WARM, trial.samples[START_WARM], err));
	return request->warm_only ? OF_OK : summarize_cold_starts(&trial, measurement, err);
}
