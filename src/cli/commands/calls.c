#include "cli/destination.h"
#include "cli/inputs.h"
#include "report/call_log.h"
#include "report/method_log.h"

static const char *format = "text";
static bool shows_stacks;

static const struct option_spec options[] = {
	{"format", 0, NULL,
	 "the form of the list; qtools is that of the emulator's read_method (default: text)",
	 .text = &format, .choices = CHOICES("text", "json", "qtools")},
	{"stack", 0, NULL, "print the thread's stack after each entry and exit",
	 .flag = &shows_stacks},
	{0},
};

static enum of_status list_calls(const struct trace_inputs *inputs, struct report *report,
				 struct of_error *err)
{
	SCOPED(catalog) struct catalog catalog = {0};
	SCOPED(call_printer) struct call_printer printer;
	call_printer_init(&printer, report, &catalog, text_equals(format, "json"), shows_stacks);
	TRY(traces_read(&inputs->request, &catalog, &printer.log.sink, err));
	TRY(run_tally_check(&printer.log.runs, NEED_CALLS, inputs->request.warnings, err));
	if (!printer.log.step_count)
		TRY(trace_inputs_explain_nothing(inputs, err));
	call_printer_finish(&printer);
	return OF_OK;
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	inputs.filter.only_module = inputs.request.search.pattern;
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (text_equals(format, "qtools")) {
		inputs.filter.overlap = OVERLAP_DROPS;
		TRY(report_method_log_qtools(&destination.report, &inputs.request, err));
	} else {
		TRY(list_calls(&inputs, &destination.report, err));
	}
	return destination_commit(&destination, err);
}

const struct command calls_command = {
	.name = "calls",
	.summary = "list every entry and exit",
	.operands = "TRACE... [KERNEL]",
	.description =
		"Prints a line for each entry and exit: time, process:thread, what happened, depth "
		"and function. A frame that is still open when one further out exits, as after "
		"longjmp, ends with `unwind`. Here -b only gives symbols; --module keeps one "
		"module.\n"
		"It needs every call: a log of the runtime's full mode, an emulator trace, or "
		"Trace Event JSON. --format qtools lists the Dalvik methods of an emulator trace.",
	.examples = EXAMPLES("orderfile calls --stack --include 'parse_*' logs/",
			     "orderfile calls --format qtools -r symbols boot-trace vmlinux"),
	.options = OPTION_TABLES(options, output_options, demangle_options, trace_options,
				 debug_file_options),
	.group = GROUP_INSPECTING,
	.rank = 5,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
