#include "cli/destination.h"
#include "cli/inputs.h"
#include "report/function_list.h"

static const char *format = "text";
static struct function_columns columns;

static const struct option_spec options[] = {
	{"format", 0, NULL, "the form of the list (default: text)", .text = &format,
	 .choices = CHOICES("text", "json")},
	{"details", 0, NULL, "put time, thread, address, size and module before each name",
	 .flag = &columns.details},
	{"lines", 0, NULL, "put the source file and line after each name", .flag = &columns.source},
	{0},
};

static enum of_status run(struct invocation *call, struct of_error *err)
{
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	SCOPED(profile) struct profile profile = {0};
	TRY(profile_read(&profile, &inputs.request, NULL, err));
	SCOPED(module_profile) struct module_profile view = {0};
	bool one_module = inputs.binary || inputs.request.search.pattern;
	if (one_module)
		TRY(module_profile_init(&view, &profile, &(struct module_choice){0}, err));
	AUTO_FREE function_list list = {0};
	TRY(function_list_make(&profile, one_module ? &view : NULL, &list, err));
	SCOPED(arena) struct arena sources = {0};
	if (columns.source)
		TRY(function_list_locate(&list, &profile, &inputs.request, &sources, err));

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (text_equals(format, "json"))
		report_function_list_json(&destination.report, &list, columns.source);
	else
		report_function_list_text(&destination.report, &list, columns);
	return destination_commit(&destination, err);
}

const struct command functions_command = {
	.name = "functions",
	.summary = "list the functions that ran, in order of first call",
	.operands = "TRACE...",
	.description =
		"Lists the functions that ran, one a line. Within a run they are in order of "
		"first call, across all threads and processes. Runs follow in the order given.",
	.examples = EXAMPLES("orderfile functions start.trace",
			     "orderfile functions -b libapp.so --format json logs/"),
	.options = OPTION_TABLES(options, output_options, demangle_options, trace_options,
				 debug_file_options),
	.group = GROUP_INSPECTING,
	.rank = 1,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
