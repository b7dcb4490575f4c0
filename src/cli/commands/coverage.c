#include "jobs/coverage.h"

#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"

static const char *format = "text", *by, *baseline_path, *required_path, *order_path;
static bool totals_only, fails_on_regression;
static double least_percent;

static const struct option_spec options[] = {
	{"format", 0, NULL, "the form of the report (default: text)", .text = &format,
	 .choices = CHOICES("text", "json", "csv", "lcov", "qtools")},
	{"by", 0, NULL, "list every function that never ran, with its source, sorted or grouped so",
	 .text = &by, .choices = coverage_arrangements},
	{"summary", 0, NULL, "give totals only", .flag = &totals_only},
	{"fail-under", 0, "PERCENT", "fail if a smaller share of the functions ran",
	 .percent = &least_percent},
	{"require", 0, "FILE", "fail unless each function that FILE names ran",
	 .text = &required_path, .file = INPUT_FILE},
	{"baseline", 0, "JSON", "show what has changed since this earlier report",
	 .text = &baseline_path, .file = INPUT_FILE},
	{"fail-on-regression", 0, NULL,
	 "fail if a function that ran in the baseline no longer does",
	 .flag = &fails_on_regression},
	{"order", 0, "ORDER", "compare what this order file lists with what ran",
	 .text = &order_path, .file = INPUT_FILE},
	{0},
};

static enum of_status check_options(struct of_error *err)
{
	bool is_text = text_equals(format, "text"), is_json = text_equals(format, "json");
	if (fails_on_regression && !baseline_path)
		return FAIL(err, OF_E_USAGE,
			    "--fail-on-regression needs a report to compare with: add --baseline");
	if (by && !is_text)
		return FAIL(err, OF_E_USAGE, "--by arranges text; leave it out, or --format %s",
			    format);
	const char *unshown = totals_only			      ? "--summary"
			      : order_path			      ? "--order"
			      : baseline_path && !fails_on_regression ? "--baseline"
								      : NULL;
	if (unshown && !is_text && !is_json)
		return FAIL(err, OF_E_USAGE, "--format %s has no place for %s; use text or json",
			    format, unshown);
	return OF_OK;
}

static bool needs_sources(void)
{
	if (baseline_path)
		return true;
	if (totals_only)
		return text_equals(by, "file") || text_equals(by, "directory");
	if (text_equals(format, "text"))
		return by || order_path;
	return !text_equals(format, "qtools");
}

static enum of_status write_report(const struct coverage_report *what, struct of_error *err)
{
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	__auto_type write = text_equals(format, "json")	    ? report_coverage_json
			    : text_equals(format, "csv")    ? report_coverage_csv
			    : text_equals(format, "lcov")   ? report_coverage_lcov
			    : text_equals(format, "qtools") ? report_coverage_qtools
							    : report_coverage_text;
	TRY(write(&destination.report, what, err));
	return destination_commit(&destination, err);
}

static void say_failure(void *context, const char *message)
{
	(void)context;
	say("%s", message);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	TRY(check_options(err));
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	struct coverage_wishes wishes = {baseline_path, order_path,	 required_path,
					 least_percent, needs_sources(), fails_on_regression};
	SCOPED(coverage_job) struct coverage_job job = {0};
	TRY(coverage_job_read(&job, &inputs.request, NULL, err));
	TRY(coverage_job_run(&job, command_context(), &wishes, err));
	job.result.by = by;
	job.result.totals_only = totals_only;
	TRY(write_report(&job.result, err));
	if (!coverage_job_passes(&job, &(struct warnings){say_failure, NULL}))
		call->exit_status = EXIT_CHECK_FAILED;
	return OF_OK;
}

static bool may_update(const char *option, size_t operand)
{
	(void)operand;
	return text_equals(option, "baseline") && text_equals(format, "json") && !totals_only;
}

const struct command coverage_command = {
	.name = "coverage",
	.summary = "show which functions of the shipped binary ran and which never did",
	.operands = "TRACE...",
	.description =
		"Counts the functions and bytes that ran in any of the traces, and lists the "
		"largest functions that never did. It covers every module of the traces, unless -b "
		"or --module picks some. Source files and lines come from debug information, where "
		"there is any.\n"
		"A function is one range of code in the binary. One that was inlined everywhere is "
		"not counted, and functions that were folded into one count once.\n"
		"--include and --exclude narrow what is counted, by name, source path or module. "
		"The gates (--fail-under, --require, --fail-on-regression) exit with 1 after the "
		"report has been written.",
	.examples = EXAMPLES(
		"orderfile coverage -b app tests/*.trace",
		"orderfile coverage --by file --exclude 'third_party/*' tests/*.trace",
		"orderfile coverage --format lcov -o app.info tests/*.trace",
		"orderfile coverage --baseline 1.0.json --fail-on-regression tests/*.trace"),
	.options = OPTION_TABLES(options, output_options, demangle_options, trace_options,
				 debug_file_options),
	.group = GROUP_MAINTAINING,
	.rank = 3,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.may_update = may_update,
	.run = run,
};
