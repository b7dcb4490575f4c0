#include <unistd.h>

#include "cli/destination.h"
#include "cli/inputs.h"
#include "jobs/report.h"
#include "order/page_model.h"
#include "report/html/html.h"

static struct report_options wanted = {.page_size = DEFAULT_PAGE_SIZE};

static const struct option_spec options[] = {
	{"order", 0, "ORDER", "check the binary against this order file, and predict its effect",
	 .text = &wanted.order, .file = INPUT_FILE},
	{"map", 0, "FILE", "the binary's link map, which makes the check and the prediction exact",
	 .text = &wanted.map, .file = INPUT_FILE},
	{"before", 0, "FILE",
	 "show this build as \"before\" and the binary as \"after\", both as linked",
	 .text = &wanted.before, .file = INPUT_FILE},
	{"baseline", 0, "JSON",
	 "show what has changed since this report of `coverage --format json`",
	 .text = &wanted.baseline, .file = INPUT_FILE},
	{"shipped", 0, "PATH",
	 "show the coverage of this ELF file, or of every one under this directory; may be "
	 "repeated",
	 .list = &wanted.shipped, .file = INPUT_FILE},
	{"old-order", 0, "ORDER",
	 "show how --order differs from this order file of the last release",
	 .text = &wanted.old_order, .file = INPUT_FILE},
	{"old-binary", 0, "FILE",
	 "the last release's build, to follow renamed functions and show changes in size",
	 .text = &wanted.old_binary, .file = INPUT_FILE},
	{"page-size", 0, "BYTES", "the size of a page (default: 4096)", .bytes = &wanted.page_size},
	{0},
};

static enum of_status run(struct invocation *call, struct of_error *err)
{
	TRY(page_size_check(wanted.page_size, err));
	if ((wanted.old_order || wanted.old_binary) && !wanted.order)
		return FAIL(err, OF_E_USAGE,
			    "%s needs this release's order file; add --order ORDER",
			    wanted.old_order ? "--old-order" : "--old-binary");
	if (!destination_path() && isatty(STDOUT_FILENO))
		return FAIL(err, OF_E_USAGE,
			    "the report is a web page; name a file: -o report.html");
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	struct report_options request = wanted;
	request.traces = &inputs.request;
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
	.description = "Writes one HTML file that works offline. It shows the code pages that each "
		       "run touches before and after ordering, and the coverage by directory, file "
		       "and function. As the inputs allow, it adds the check of an order file, the "
		       "difference from the last release, and a flat profile.\n"
		       "\"After\" is predicted: for ORDER, or without one for the order that "
		       "`generate` would make from the traces. To show a real link, name the "
		       "ordered binary with -b and the unordered one with --before.\n"
		       "Filters by function and module narrow only the coverage. A check that "
		       "fails is shown in the page, and does not change the exit status.",
	.examples = EXAMPLES("orderfile report -o report.html start.trace",
			     "orderfile report -b app.ordered --before app --order app.order -o "
			     "report.html *.trace",
			     "orderfile report --order app.order --old-order 1.0.order --baseline "
			     "1.0.json -o report.html *.trace"),
	.options = OPTION_TABLES(options, output_options, demangle_options, trace_options,
				 debug_file_options),
	.group = GROUP_MAINTAINING,
	.rank = 9,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
