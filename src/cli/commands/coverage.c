#include "report/coverage/coverage.h"

#include <inttypes.h>

#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"

enum {
	FAILURES_NAMED = 20
};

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
	 .text = &required_path},
	{"baseline", 0, "JSON", "show what has changed since this earlier report",
	 .text = &baseline_path},
	{"fail-on-regression", 0, NULL,
	 "fail if a function that ran in the baseline no longer does",
	 .flag = &fails_on_regression},
	{"order", 0, "ORDER", "compare what this order file lists with what ran",
	 .text = &order_path},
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

static bool reaches_threshold(const struct coverage_totals *totals)
{
	if (coverage_percent(totals->covered, totals->functions) >= least_percent)
		return true;
	say("%" PRIu64 " of %" PRIu64 " functions ran (%.1f%%), which is below --fail-under %g",
	    totals->covered, totals->functions,
	    coverage_percent_shown(totals->covered, totals->functions), least_percent);
	return false;
}

static bool meets_requirements(const struct requirements *requirements)
{
	size_t named = 0;
	ARRAY_EACH (requirement, requirements->list)
		if (requirement->outcome != REQUIRED_RAN && named++ < FAILURES_NAMED)
			say("%s:%" PRIu64 ": %s %s", requirements->path, requirement->line,
			    requirement->name,
			    requirement->outcome == REQUIRED_NEVER_RAN
				    ? "is required, and did not run"
				    : "is required, but the binary has no such function; it may "
				      "have been inlined or renamed");
	if (named > FAILURES_NAMED)
		say("%s: and %zu more; --format json lists them all", requirements->path,
		    named - FAILURES_NAMED);
	return requirements->unmet == 0;
}

static bool has_no_regression(const struct coverage_changes *changes)
{
	const coverage_function_list *lost = &changes->lists[CHANGE_NO_LONGER_COVERED];
	if (lost->count)
		say("%s: no longer covered: %zu function%s, such as %s", changes->baseline->path,
		    lost->count, plural(lost->count), lost->items[0]->function->name);
	return lost->count == 0;
}

/* Every gate has its say, so that one run shows all that is wrong. */
static bool passes_gates(const struct coverage_report *what)
{
	bool passes = reaches_threshold(&what->coverage->totals);
	if (what->requirements)
		passes &= meets_requirements(what->requirements);
	if (what->changes && fails_on_regression)
		passes &= has_no_regression(what->changes);
	return passes;
}

static enum of_status compare_and_report(const struct coverage *coverage,
					 const struct comparison_options *comparison,
					 struct invocation *call, struct of_error *err)
{
	struct coverage_report what = {.coverage = coverage,
				       .by = by,
				       .totals_only = totals_only,
				       .warnings = &printed_warnings};
	AUTO(baseline) struct baseline *baseline = NULL;
	SCOPED(coverage_changes) struct coverage_changes changes = {0};
	if (baseline_path) {
		TRY(baseline_read(baseline_path, &baseline, err));
		TRY(coverage_changes_find(&changes, coverage, baseline, comparison, err));
		what.changes = &changes;
	}
	AUTO(order) struct order *order = NULL;
	SCOPED(order_fit) struct order_fit fit = {0};
	if (order_path) {
		TRY(order_read(order_path, &order, err));
		TRY(order_fit_find(&fit, coverage, order, err));
		what.order_fit = &fit;
	}
	SCOPED(requirements) struct requirements requirements = {0};
	if (required_path) {
		TRY(requirements_read(&requirements, required_path, err));
		TRY(requirements_check(&requirements, coverage, err));
		what.requirements = &requirements;
	}
	TRY(write_report(&what, err));
	if (!passes_gates(&what))
		call->exit_status = EXIT_CHECK_FAILED;
	return OF_OK;
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	TRY(check_options(err));
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	/* To drop a function's events would make it look as if it had not run. */
	inputs.filter.threads_only = true;
	SCOPED(filter_rules) struct filter_rules filter = {0};
	TRY(filter_rules_init(&filter, &inputs.filter, err));
	SCOPED(profile) struct profile profile = {0};
	TRY(profile_read(&profile, &inputs.request, NULL, err));

	struct coverage_options counting = {
		.filter = &filter,
		.reads_sources = needs_sources(),
		.needs_every_module = least_percent > 0 || fails_on_regression,
	};
	SCOPED(coverage) struct coverage coverage = {0};
	progress("counting functions");
	TRY(coverage_make(&coverage, &profile, &inputs.request, &counting, err));
	struct comparison_options comparison = {
		.filter = &filter,
		.has_all_modules = !inputs.binary && !inputs.request.module_pattern,
		.warnings = &printed_warnings,
	};
	return compare_and_report(&coverage, &comparison, call, err);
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
