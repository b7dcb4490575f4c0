#include <unistd.h>

#include "base/path.h"
#include "cli/checking.h"
#include "cli/destination.h"
#include "cli/inputs.h"
#include "jobs/report.h"
#include "order/page_model.h"
#include "report/html/html.h"

static struct report_options wanted = {.page_size = DEFAULT_PAGE_SIZE};
static const char *unit = "binary";

static const struct option_spec options[] = {
	{"order", 0, "ORDER", "check the binary against this order file, and predict its effect",
	 .text = &wanted.files.order, .file = INPUT_FILE},
	{"order-dir", 0, "DIR", "do that for every module, with the orders in DIR",
	 .text = &wanted.order_dir},
	{"blocks", 0, "FILE",
	 "check and predict the split by this block list too; with --order-dir, a directory of "
	 "them",
	 .text = &wanted.files.blocks, .file = INPUT_FILE},
	{"map", 0, "FILE", "the binary's link map, which makes the check and the prediction exact",
	 .text = &wanted.files.map, .file = INPUT_FILE},
	{"before", 0, "PATH",
	 "show this build as \"before\" and the binary as \"after\", both as linked",
	 .text = &wanted.files.before, .file = INPUT_FILE},
	{"measurement", 0, "JSON", "show this result of `measure --format json`",
	 .text = &wanted.measurement, .file = INPUT_FILE},
	{"baseline", 0, "JSON",
	 "show what has changed since this report of `coverage --format json`",
	 .text = &wanted.baseline, .file = INPUT_FILE},
	{"shipped", 0, "PATH",
	 "show the coverage of this ELF file, or of every one under this directory; may be "
	 "repeated",
	 .list = &wanted.shipped, .file = INPUT_FILE},
	{"unit", 0, NULL, "cover the functions of the binary, or of the source (default: binary)",
	 .text = &unit, .choices = CHOICES("binary", "source")},
	{"old-order", 0, "ORDER",
	 "show how --order differs from this order file of the last release",
	 .text = &wanted.files.old_order, .file = INPUT_FILE},
	{"old-binary", 0, "PATH",
	 "the last release's build, to follow renamed functions and show changes in size",
	 .text = &wanted.files.old_binary, .file = INPUT_FILE},
	{"page-size", 0, "BYTES", "the size of a page (default: 4096)", .bytes = &wanted.page_size},
	{0},
};

static const char *option_that_needs_an_order(void)
{
	const struct check_limits *limits = &checking.limits, defaults = CHECK_DEFAULT_LIMITS;
	if (wanted.files.old_order || wanted.files.old_binary)
		return wanted.files.old_order ? "--old-order" : "--old-binary";
	if (wanted.files.blocks)
		return "--blocks";
	if (limits->max_misplaced != defaults.max_misplaced)
		return "--max-misplaced";
	return limits->max_missing != defaults.max_missing ? "--max-missing" : NULL;
}

/* The options are either all about one binary, or all about a whole build. */
static enum of_status check_scope(const struct trace_inputs *inputs, struct of_error *err)
{
	const struct module_files *files = &wanted.files;
	bool has_before_tree = files->before && path_is_directory(files->before);
	const char *whole = wanted.order_dir  ? "--order-dir"
			    : inputs->tree    ? "-b with a directory"
			    : has_before_tree ? "--before with a directory"
					      : NULL;
	const char *single = files->order     ? "--order"
			     : files->map     ? "--map"
			     : inputs->binary ? "-b with a file"
					      : NULL;
	if (whole && single)
		return FAIL(
			err, OF_E_USAGE,
			"%s is for one binary, and %s for a whole build; give files and --order, "
			"or directories and --order-dir",
			single, whole);
	return OF_OK;
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	TRY(page_size_check(wanted.page_size, err));
	const char *needs_order = option_that_needs_an_order();
	if (needs_order && !wanted.files.order && !wanted.order_dir)
		return FAIL(
			err, OF_E_USAGE,
			"%s needs this release's order file; add --order ORDER or --order-dir DIR",
			needs_order);
	TRY(take_missing_bytes_limit(wanted.files.old_binary, &checking.limits.max_missing_bytes,
				     err));
	if (!destination_path() && isatty(STDOUT_FILENO))
		return FAIL(err, OF_E_USAGE,
			    "the report is a web page; name a file: -o report.html");
	SCOPED(trace_inputs) struct trace_inputs inputs = {.takes_tree = true};
	TRY(trace_inputs_open(&inputs, call, err));
	TRY(check_scope(&inputs, err));
	struct report_options request = wanted;
	request.traces = &inputs.request;
	request.tree = inputs.tree;
	request.limits = checking.limits;
	request.unit =
		text_equals(unit, "source") ? COUNTS_SOURCE_FUNCTIONS : COUNTS_BINARY_FUNCTIONS;
	SCOPED(report_job) struct report_job job = {0};
	TRY(report_job_run(&job, command_context(), &request, err));

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	TRY(report_html(&destination.report, &job.page, err));
	return destination_commit(&destination, err);
}

const struct command report_command = {
	.name = "report",
	.summary = "make a web page with pictures of the layout, the coverage and more",
	.operands = "TRACE...",
	.description =
		"Writes one HTML file that works offline. It says what ordering gained over all "
		"runs, and shows the code pages that each run touches before and after, and the "
		"coverage by directory, file and function. As the inputs allow, it adds the check "
		"of an order file, a measurement, the difference from the last release, and a flat "
		"profile.\n"
		"\"After\" is predicted: for ORDER, or without one for the order that "
		"`generate` would make from the traces. To show a real link, name the "
		"ordered binary with -b and the unordered one with --before.\n"
		"If several modules ran, it shows them all. For a whole build, give --order-dir, "
		"and directories to -b, --before, --old-order and --old-binary.\n"
		"Filters by function and module narrow only the coverage. The limits are those of "
		"`check`. A check that fails is shown in the page, and does not change the exit "
		"status.",
	.examples = EXAMPLES("orderfile report -o report.html start.trace",
			     "orderfile report -b app.ordered --before app --order app.order -o "
			     "report.html *.trace",
			     "orderfile report -b staging --before unordered --order-dir orders -o "
			     "report.html *.trace",
			     "orderfile report --order app.order --old-order 1.0.order --baseline "
			     "1.0.json -o report.html *.trace"),
	.options =
		OPTION_TABLES(options, check_limit_options, missing_bytes_options, output_options,
			      demangle_options, trace_options, debug_file_options),
	.group = GROUP_MAINTAINING,
	.rank = 9,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
