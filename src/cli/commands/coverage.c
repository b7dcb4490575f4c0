#include "jobs/coverage.h"

#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"

#define NOT_GIVEN UINT64_MAX

static const char *format = "text", *unit = "binary", *by;
static bool totals_only, fails_on_regression;
static double least_percent = -1;
static uint64_t most_regressions = NOT_GIVEN;
static struct coverage_wishes wanted;

static const struct option_spec options[] = {
	{"shipped", 0, "PATH",
	 "count this ELF file, or every one under this directory, at 0% if it never ran; may be "
	 "repeated",
	 .list = &wanted.shipped, .file = INPUT_FILE},
	{"unit", 0, NULL, "count the functions of the binary, or of the source (default: binary)",
	 .text = &unit, .choices = CHOICES("binary", "source")},
	{"format", 0, NULL, "the form of the report (default: text)", .text = &format,
	 .choices = CHOICES("text", "json", "csv", "lcov", "cobertura", "markdown", "qtools")},
	{"by", 0, NULL, "list every function that never ran, with its source, sorted or grouped so",
	 .text = &by, .choices = coverage_arrangements},
	{"summary", 0, NULL, "give totals only", .flag = &totals_only},
	{"remap", 0, "FROM=TO", "show source paths under FROM as under TO; may be repeated",
	 .list = &wanted.remaps.rules},
	{"fail-under", 0, "PERCENT", "fail if a smaller share of the functions ran",
	 .percent = &least_percent},
	{"require", 0, "FILE", "fail unless each function that FILE names ran",
	 .text = &wanted.required, .file = INPUT_FILE},
	{"baseline", 0, "JSON",
	 "show what has changed since this earlier report; if repeated, a function must have run "
	 "in all",
	 .list = &wanted.baselines, .file = INPUT_FILE},
	{"fail-on-regression", 0, NULL,
	 "fail if a function that ran in the baseline no longer does",
	 .flag = &fails_on_regression},
	{"max-regressions", 0, "N", "fail if more than N such functions no longer run",
	 .count = &most_regressions},
	{"flaky", 0, "FILE",
	 "the functions that FILE names run only sometimes, and are no regression",
	 .text = &wanted.flaky, .file = INPUT_FILE},
	{"order", 0, "ORDER", "compare what this order file lists with what ran",
	 .text = &wanted.order, .file = INPUT_FILE},
	{0},
};

static const struct format {
	const char *name;
	enum of_status (*write)(struct report *report, const struct coverage_report *what,
				struct of_error *err);
	bool shows_totals_and_changes, shows_order;
} formats[] = {
	{"text", report_coverage_text, true, true},
	{"json", report_coverage_json, true, true},
	{"markdown", report_coverage_markdown, true, false},
	{"csv", report_coverage_csv, false, false},
	{"lcov", report_coverage_lcov, false, false},
	{"cobertura", report_coverage_cobertura, false, false},
	{"qtools", report_coverage_qtools, false, false},
};

static const struct format *chosen_format(void)
{
	const struct format *chosen = formats;
	while (!text_equals(chosen->name, format))
		chosen++;
	return chosen;
}

static enum of_status check_format(const struct coverage_wishes *wishes, struct of_error *err)
{
	const struct format *chosen = chosen_format();
	if (by && !text_equals(format, "text"))
		return FAIL(err, OF_E_USAGE, "--by arranges text; leave it out, or --format %s",
			    format);
	const char *unshown = wishes->order && !chosen->shows_order ? "--order" : NULL;
	if (!chosen->shows_totals_and_changes && totals_only)
		unshown = "--summary";
	else if (!chosen->shows_totals_and_changes && wishes->baselines.count &&
		 !wishes->limits.limits_regressions)
		unshown = "--baseline";
	if (unshown)
		return FAIL(err, OF_E_USAGE, "--format %s has no place for %s; use text or json",
			    format, unshown);
	return OF_OK;
}

static enum of_status check_wishes(const struct coverage_wishes *wishes, struct of_error *err)
{
	const char *comparing = wishes->flaky ? "--flaky" : NULL;
	if (wishes->limits.limits_regressions)
		comparing = fails_on_regression ? "--fail-on-regression" : "--max-regressions";
	if (comparing && !wishes->baselines.count)
		return FAIL(err, OF_E_USAGE, "%s needs a report to compare with: add --baseline",
			    comparing);
	if (wishes->order && wishes->unit == COUNTS_SOURCE_FUNCTIONS)
		return FAIL(err, OF_E_USAGE,
			    "--order is about the functions of a binary; leave out --unit source");
	TRY(path_remaps_check(&wishes->remaps, err));
	return check_format(wishes, err);
}

static bool needs_sources(void)
{
	if (wanted.baselines.count)
		return true;
	if (totals_only)
		return text_equals(by, "file") || text_equals(by, "directory");
	if (text_equals(format, "text"))
		return by || wanted.order;
	return !text_equals(format, "qtools");
}

static struct coverage_wishes make_wishes(void)
{
	struct coverage_wishes wishes = wanted;
	bool has_most = most_regressions != NOT_GIVEN;
	wishes.unit =
		text_equals(unit, "source") ? COUNTS_SOURCE_FUNCTIONS : COUNTS_BINARY_FUNCTIONS;
	wishes.reads_sources = needs_sources();
	wishes.limits =
		(struct coverage_limits){.limits_percent = least_percent >= 0,
					 .limits_regressions = fails_on_regression || has_most,
					 .least_percent = least_percent,
					 .most_regressions = has_most ? most_regressions : 0};
	return wishes;
}

static enum of_status write_report(const struct coverage_report *what, struct of_error *err)
{
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	TRY(chosen_format()->write(&destination.report, what, err));
	return destination_commit(&destination, err);
}

/* The lines have nothing before them, so that they can be pasted as they are. */
static void say_failures(const struct coverage_verdict *verdict)
{
	ARRAY_EACH (failure, verdict->failures)
		say("%s", *failure);
	if (verdict->flaky_lines.count)
		say("if they run only sometimes, add these lines to %s:",
		    wanted.flaky ? wanted.flaky : "a file, and name it with --flaky");
	ARRAY_EACH (line, verdict->flaky_lines) {
		print_safely(stderr, *line);
		fputc('\n', stderr);
	}
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	struct coverage_wishes wishes = make_wishes();
	TRY(check_wishes(&wishes, err));
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	if (wishes.shipped.count && (inputs.binary || inputs.request.search.pattern))
		return FAIL(err, OF_E_USAGE,
			    "--shipped says which files count, and so does %s; give --shipped for "
			    "each, or narrow them with --include",
			    inputs.binary ? "-b" : "--module");
	SCOPED(coverage_job) struct coverage_job job = {0};
	TRY(coverage_job_read(&job, &inputs.request, NULL, err));
	TRY(coverage_job_run(&job, command_context(), &wishes, err));
	job.result.by = by;
	job.result.totals_only = totals_only;
	TRY(write_report(&job.result, err));
	say_failures(&job.verdict);
	if (job.verdict.failures.count)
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
		"largest functions that never did. It covers every module of the traces, unless "
		"--shipped names the files that count, or -b or --module picks some. With "
		"--shipped "
		"or -b, the other programs of the traces are tests, and count for the code that "
		"they share with those files.\n"
		"By default a function is one range of code in the binary, and one that was "
		"inlined "
		"everywhere is not counted. --unit source joins all the copies of a function of "
		"the "
		"source, inlined ones too. It needs debug information and `record --inlined`.\n"
		"--include and --exclude narrow what is counted, by name, source path or module. "
		"The gates (--fail-under, --require, --fail-on-regression, --max-regressions) exit "
		"with 1 after the report has been written.",
	.examples = EXAMPLES(
		"orderfile coverage -b app tests/*.trace",
		"orderfile coverage --by file --exclude 'third_party/*' tests/*.trace",
		"orderfile coverage --format lcov -o app.info tests/*.trace",
		"orderfile coverage --baseline 1.0.json --fail-on-regression tests/*.trace",
		"orderfile coverage --shipped staging --unit source --format markdown tests.trace"),
	.options = OPTION_TABLES(options, output_options, demangle_options, trace_options,
				 debug_file_options),
	.group = GROUP_MAINTAINING,
	.rank = 3,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.may_update = may_update,
	.run = run,
};
