#include "run/measure/measure.h"
#include "cli/command.h"
#include "cli/destination.h"
#include "cli/messages.h"
#include "report/measurement.h"

#define RUNS_NOT_GIVEN UINT64_MAX

enum {
	DEFAULT_RUNS = 11,
	MOST_RUNS_FOR_GATE = 3 * DEFAULT_RUNS,
	DEFAULT_SERVER_TIMEOUT = 60,
};

static void show_progress(size_t done, size_t total)
{
	progress("measuring: round %zu of %zu", done + 1, total);
}

static const char *format = "text";
static struct measure_request request = {
	.runs = RUNS_NOT_GIVEN, .warnings = &printed_warnings, .show_progress = show_progress};

static const struct option_spec options[] = {
	{"module", 0, "NAME", "measure the shared library that is loaded by this file name",
	 .text = &request.module},
	{"ready", 0, "COMMAND",
	 "the builds are servers, and are ready once this shell command succeeds",
	 .text = &request.scenario.ready},
	{"workload", 0, "COMMAND", "run this shell command against each server before stopping it",
	 .text = &request.scenario.workload},
	{"timeout", 0, "SECONDS",
	 "the limit for a run, for getting ready, and for the workload (default: 60 for servers, "
	 "none otherwise)",
	 .number = &request.timeout},
	{"cold", 0, "PATH",
	 "also make this file, or all under this directory, cold; may be repeated",
	 .list = &request.scenario.cold_paths},
	{"runs", 0, "N", "starts of each kind for each build (default: 11)",
	 .count = &request.runs},
	{"warm-only", 0, NULL, "make no cold starts, for files that cannot leave the page cache",
	 .flag = &request.warm_only},
	{"fail-on-loss", 0, NULL,
	 "exit with 1 if AFTER is worse in any figure, or if the runs cannot tell",
	 .flag = &request.is_gate},
	{"format", 0, NULL, "the form of the result (default: text)", .text = &format,
	 .choices = CHOICES("text", "json")},
	{0},
};

static enum of_status write_report(const struct measurement *measurement, struct of_error *err)
{
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (text_equals(format, "json"))
		report_measurement_json(&destination.report, measurement);
	else
		report_measurement_text(&destination.report, measurement);
	return destination_commit(&destination, err);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	if (call->before_dashes != BUILD_COUNT)
		return FAIL(err, OF_E_USAGE, "name two builds, and put their arguments after --");
	request.builds[BEFORE] = call->operands[0];
	request.builds[AFTER] = call->operands[1];
	request.scenario.arguments = call->operands + BUILD_COUNT;
	if (request.runs == RUNS_NOT_GIVEN) {
		request.runs = DEFAULT_RUNS;
		request.most_runs = request.is_gate ? MOST_RUNS_FOR_GATE : 0;
	}
	if (request.timeout == 0 && scenario_is_server(&request.scenario))
		request.timeout = DEFAULT_SERVER_TIMEOUT;
	SCOPED(measurement) struct measurement measurement = {0};
	TRY(measure_builds(&request, &measurement, err));
	TRY(write_report(&measurement, err));
	return request.is_gate ? report_measurement_loss(&measurement, err) : OF_OK;
}

const struct command measure_command = {
	.name = "measure",
	.summary = "time real cold and warm starts of two builds",
	.operands = "BEFORE AFTER [-- ARG...]",
	.description =
		"Starts the two programs in turn with the same arguments, and compares "
		"major faults, bytes read, resident memory and time. Before a cold start "
		"the file is dropped from the page cache, which needs no root. A difference "
		"within the noise is reported as no measurable gain.\n"
		"BEFORE and AFTER may be two install trees. A command follows `--` then, such as "
		"bin/app, which is run from each tree with that tree's libraries, and the whole "
		"tree is made cold.\n"
		"With --ready or --workload each build is a server. It is started, awaited, loaded "
		"and stopped, and its time until ready and the memory of all its processes are "
		"compared too. Every process that a start leaves behind is ended.\n"
		"With --module the file measured is a shared library: either BEFORE and "
		"AFTER are two builds of it and a command that loads it follows `--`, or "
		"they are two programs that each load their own.",
	.examples = EXAMPLES(
		"orderfile measure app app.ordered -- --typical-args",
		"orderfile measure --fail-on-loss old-tree new-tree -- bin/app --typical-args",
		"orderfile measure --ready ./ping.sh --workload ./load.sh server server.ordered",
		"orderfile measure --module libapp.so.1 old.so new.so -- ./app"),
	.options = OPTION_TABLES(options, output_options),
	.group = GROUP_ORDERING,
	.rank = 9,
	.least_operands = 2,
	.most_operands = ANY_NUMBER,
	.run = run,
};
