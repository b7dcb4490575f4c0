#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "linker/spelling.h"
#include "profile/module_profile.h"

static struct spelling_request spelling = {.warnings = &printed_warnings};

static const struct option_spec options[] = {
	{"linker", 0, NULL, "write this linker's own spelling (default: portable)",
	 .text = &spelling.linker, .choices = spelling_names},
	{"map", 0, "FILE", "take exact section names from this link map",
	 .text = &spelling.map_path},
	{0},
};

static enum of_status run(struct invocation *call, struct of_error *err)
{
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	SCOPED(profile) struct profile profile = {0};
	TRY(profile_read(&profile, &inputs.request, NULL, err));
	SCOPED(module_profile) struct module_profile view = {0};
	TRY(module_profile_init(&view, &profile, &inputs.request, &(struct module_choice){0}, err));
	AUTO_FREE index_array functions = {0};
	TRY(module_profile_join(&view, &functions, err));

	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	struct spelling_request request = spelling;
	request.binary = view.binary;
	request.functions = &functions;
	TRY(order_write(&request, destination.report.file, err));
	return destination_commit(&destination, err);
}

const struct command generate_command = {
	.name = "generate",
	.summary = "turn traces into an order file",
	.operands = "TRACE...",
	.description = "Writes an order file for one module. With no --linker it has the portable "
		       "form, which is the one to check in.",
	.examples = EXAMPLES("orderfile generate start.trace -o app.order"),
	.options = OPTION_TABLES(options, output_options, trace_options, debug_file_options),
	.group = GROUP_ORDERING,
	.rank = 2,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.run = run,
};
