#include "run/measure/measure.h"
#include "cli/command.h"
#include "cli/destination.h"
#include "cli/messages.h"
#include "report/measurement.h"

static void show_progress(size_t done, size_t total)
{
	progress("measuring: round %zu of %zu", done + 1, total);
}

static const char *format = "text";
static struct measure_request request = {
	.runs = 11, .warnings = &printed_warnings, .show_progress = show_progress};

static const struct option_spec options[] = {
	{"module", 0, "NAME", "measure the shared library that is loaded by this file name",
	 .text = &request.module},
	{"runs", 0, "N", "starts of each kind for each build (default: 11)",
	 .count = &request.runs},
	{"warm-only", 0, NULL, "make no cold starts, for files that cannot leave the page cache",
	 .flag = &request.warm_only},
	{"format", 0, NULL, "the form of the result (default: text)", .text = &format,
	 .choices = CHOICES("text", "json")},
	{0},
};

static enum of_status run(struct invocation *call, struct of_error *err)
{
	if (call->before_dashes != BUILD_COUNT)
		return FAIL(err, OF_E_USAGE, "name two builds, and put their arguments after --");
	request.builds[BEFORE] = call->operands[0];
	request.builds[AFTER] = call->operands[1];
	request.arguments = call->operands + BUILD_COUNT;
	SCOPED(measurement) struct measurement measurement = {0};
	TRY(measure_builds(&request, &measurement, err));

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (text_equals(format, "json"))
		report_measurement_json(&destination.report, &measurement);
	else
		report_measurement_text(&destination.report, &measurement);
	return destination_commit(&destination, err);
}

const struct command measure_command = {
	.name = "measure",
	.summary = "time real cold and warm starts of two builds",
	.operands = "BEFORE AFTER [-- ARG...]",
	.description = "Starts the two programs in turn with the same arguments, and compares "
		       "major faults, bytes read, resident memory and time. Before a cold start "
		       "the file is dropped from the page cache, which needs no root. A difference "
		       "within the noise is reported as no measurable gain.\n"
		       "With --module the file measured is a shared library: either BEFORE and "
		       "AFTER are two builds of it and a command that loads it follows `--`, or "
		       "they are two programs that each load their own.",
	.examples = EXAMPLES("orderfile measure app app.ordered -- --typical-args",
			     "orderfile measure --module libapp.so.1 old.so new.so -- ./app"),
	.options = OPTION_TABLES(options, output_options),
	.group = GROUP_ORDERING,
	.rank = 9,
	.least_operands = 2,
	.most_operands = ANY_NUMBER,
	.run = run,
};
