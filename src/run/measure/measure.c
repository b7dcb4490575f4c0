#include "run/measure/measure.h"

#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/path.h"
#include "run/measure/cold_files.h"
#include "run/measure/start.h"

/* Samples of a shorter run would miss its peak. */
#define SHORTEST_SAMPLED_SECONDS 0.2

struct trial {
	const struct measure_request *request;
	struct measurement *measurement;
	struct starter starter;
	struct subject subjects[BUILD_COUNT];
	start_sample_array samples[START_KIND_COUNT][BUILD_COUNT];
	int crash_signals[BUILD_COUNT]; /* or 0 */
};

static void trial_deinit(struct trial *trial)
{
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		subject_deinit(&trial->subjects[build]);
		free(trial->samples[START_COLD][build].items);
		free(trial->samples[START_WARM][build].items);
	}
}

static enum of_status start(struct trial *trial, enum start_kind kind, int build,
			    struct start_sample *sample, struct of_error *err)
{
	TRY(start_prepare(&trial->starter, &trial->subjects[build], err));
	if (kind == START_COLD)
		TRY(cold_files_evict(trial->measurement, build, err));
	TRY(start_once(&trial->starter, &trial->subjects[build], sample, err));
	if (sample->crash_signal)
		trial->crash_signals[build] = sample->crash_signal;
	return OF_OK;
}

/* A build whose workers crash needs less memory, and would look like a gain. */
static enum of_status check_crashes(const struct trial *trial, struct of_error *err)
{
	const struct measure_request *request = trial->request;
	const int *signals = trial->crash_signals;
	if (request->is_gate && signals[AFTER] && !signals[BEFORE])
		return FAIL(
			err, OF_E_INPUT,
			"%s: one of its processes crashed (%s), and none of %s did, so they did "
			"different work; try it by hand",
			request->builds[AFTER], strsignal(signals[AFTER]), request->builds[BEFORE]);
	for (int build = BEFORE; build < BUILD_COUNT; build++)
		if (signals[build])
			warnings_add(
				request->warnings,
				"%s: one of its processes crashed (%s); make sure that it does "
				"its work",
				request->builds[build], strsignal(signals[build]));
	return OF_OK;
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
static enum of_status start_watching_library(struct trial *trial, int build,
					     struct start_sample *sample, struct of_error *err)
{
	const char *file = trial->subjects[build].file;
	int watcher = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	bool is_watched = watcher >= 0 && inotify_add_watch(watcher, file, IN_OPEN) >= 0;
	enum of_status status = start(trial, START_WARM, build, sample, err);
	struct inotify_event event;
	if (status == OF_OK && is_watched && read(watcher, &event, sizeof event) < 0)
		status = refuse_unused_library(file, err);
	if (watcher >= 0)
		close(watcher);
	return status;
}

/* So that the first build does not pay for reading what both of them need. */
static enum of_status warm_up(struct trial *trial, struct of_error *err)
{
	const struct measure_request *request = trial->request;
	bool runs_are_long = true;
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		struct start_sample sample;
		TRY(request->warm_only && request->module
			    ? start_watching_library(trial, build, &sample, err)
			    : start(trial, START_WARM, build, &sample, err));
		runs_are_long &= sample.values[METRIC_WALL_SECONDS] >= SHORTEST_SAMPLED_SECONDS;
	}
	trial->starter.samples_memory = runs_are_long || scenario_is_server(&request->scenario);
	return OF_OK;
}

static enum of_status count_reads(struct trial *trial, int build, struct of_error *err)
{
	const struct subject *subject = &trial->subjects[build];
	bool was_used;
	TRY(cold_files_count_reads(trial->measurement, build, &was_used, err));
	if (was_used)
		return OF_OK;
	if (!subject->is_tree)
		return refuse_unused_library(subject->file, err);
	return FAIL(err, OF_E_USAGE,
		    "%s: the command used no program or library of this tree; after --, name a "
		    "program by its path inside the tree",
		    subject->file);
}

static enum of_status take_turn(struct trial *trial, int build, struct of_error *err)
{
	for (enum start_kind kind = trial->request->warm_only ? START_WARM : START_COLD;
	     kind < START_KIND_COUNT; kind++) {
		start_sample_array *samples = &trial->samples[kind][build];
		struct start_sample sample;
		TRY(start(trial, kind, build, &sample, err));
		if (kind == START_COLD && samples->count == 0)
			TRY(count_reads(trial, build, err));
		TRY(ARRAY_PUSH(*samples, sample, err));
	}
	return OF_OK;
}

/* Adds as many rounds as were asked for, and compares all that there are. */
static enum of_status run_rounds(struct trial *trial, struct of_error *err)
{
	const struct measure_request *request = trial->request;
	size_t done = trial->measurement->runs, total = done + request->runs;
	for (size_t round = done; round < total; round++) {
		if (request->show_progress)
			request->show_progress(round, total);
		for (size_t turn = 0; turn < BUILD_COUNT; turn++)
			TRY(take_turn(trial, (round + turn) % BUILD_COUNT, err));
	}
	trial->measurement->has_proportional_memory = trial->starter.samples_memory;
	if (!request->warm_only)
		TRY(measurement_compare(trial->measurement, START_COLD, trial->samples[START_COLD],
					err));
	return measurement_compare(trial->measurement, START_WARM, trial->samples[START_WARM], err);
}

static enum of_status check_request(const struct measure_request *request, struct of_error *err)
{
	if (request->runs < MEASURE_FEWEST_RUNS || request->runs > MEASURE_MOST_RUNS)
		return FAIL(err, OF_E_USAGE, "--runs takes a number from %d to %d",
			    MEASURE_FEWEST_RUNS, MEASURE_MOST_RUNS);
	if (request->warm_only && request->scenario.cold_paths.count)
		return FAIL(err, OF_E_USAGE,
			    "--warm-only makes nothing cold; drop it, or drop --cold");
	ARRAY_EACH (path, request->scenario.cold_paths)
		if (access(*path, R_OK) != 0)
			return FAIL_SYSTEM(err, "%s: cannot read", *path);
	for (int build = BEFORE; build < BUILD_COUNT; build++)
		if (access(request->builds[build], F_OK) != 0)
			return FAIL_SYSTEM(err, "%s: cannot open", request->builds[build]);
	if (path_is_directory(request->builds[BEFORE]) != path_is_directory(request->builds[AFTER]))
		return FAIL(err, OF_E_USAGE,
			    "%s, %s: only one is a directory; name two files, or two trees",
			    request->builds[BEFORE], request->builds[AFTER]);
	return OF_OK;
}

static enum of_status find_subjects(struct trial *trial, struct of_error *err)
{
	const struct measure_request *request = trial->request;
	struct measurement *measurement = trial->measurement;
	for (int build = BEFORE; build < BUILD_COUNT; build++) {
		struct subject *subject = &trial->subjects[build];
		TRY(subject_init(subject, request, build, trial->starter.interrupts, err));
		TRY(arena_string(&measurement->arena, subject->file, &measurement->paths[build],
				 err));
		TRY(arena_string(&measurement->arena, subject->build_id,
				 &measurement->build_ids[build], err));
		measurement->compares_trees = subject->is_tree;
	}
	if (request->module &&
	    paths_are_one_file(measurement->paths[BEFORE], measurement->paths[AFTER]) &&
	    !paths_are_one_file(request->builds[BEFORE], request->builds[AFTER]))
		return FAIL(err, OF_E_USAGE,
			    "%s: both programs load this one file; give the two libraries as the "
			    "builds, and the command after --",
			    measurement->paths[BEFORE]);
	return OF_OK;
}

enum of_status measure_builds(const struct measure_request *request,
			      struct measurement *measurement, struct of_error *err)
{
	TRY(check_request(request, err));
	measurement->scenario = request->scenario;
	SCOPED(interrupts) struct interrupts interrupts = interrupts_hold();
	SCOPED(trial)
	struct trial trial = {.request = request,
			      .measurement = measurement,
			      .starter = {.request = request, .interrupts = &interrupts}};
	TRY(find_subjects(&trial, err));
	TRY(warm_up(&trial, err));
	do
		TRY(run_rounds(&trial, err));
	while (measurement->runs < request->most_runs &&
	       measurement_find_loss(measurement) == LOSS_NOT_RULED_OUT);
	TRY(check_crashes(&trial, err));
	return request->warm_only ? OF_OK : measurement_advise(measurement, err);
}
