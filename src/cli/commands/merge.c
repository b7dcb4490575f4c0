#include <inttypes.h>

#include "cli/destination.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "trace/native/writer.h"

static enum of_status run(struct invocation *call, struct of_error *err)
{
	SCOPED(trace_inputs) struct trace_inputs inputs = {0};
	TRY(trace_inputs_open(&inputs, call, err));
	/* So that a part which is merged again keeps its bytes. */
	inputs.request.readers.copies_native_names = true;
	inputs.request.output_path = NULL;
	SCOPED(destination) struct destination destination = {0};
	TRY(destination_open(&destination, err));
	if (destination.output->temporary)
		progress("merging into %s", destination.output->name);
	SCOPED(catalog) struct catalog catalog = {0};
	SCOPED(native_writer) struct native_writer writer;
	native_writer_init(&writer, destination.report.file, &catalog, false);
	TRY(traces_read(&inputs.request, &catalog, &writer.sink, err));
	if (!native_writer_finish(&writer))
		return FAIL_SYSTEM(err, "%s: cannot write", destination.output->name);
	TRY(destination_commit(&destination, err));
	say("merged %" PRIu64 " run%s: %" PRIu32 " function%s in %" PRIu32 " module%s", writer.runs,
	    plural(writer.runs), writer.symbols.distinct, plural(writer.symbols.distinct),
	    writer.modules.distinct, plural(writer.modules.distinct));
	return OF_OK;
}

static bool may_update(const char *option, size_t operand)
{
	(void)operand;
	return !option;
}

const struct command merge_command = {
	.name = "merge",
	.summary = "combine traces of any format into one native trace",
	.operands = "TRACE...",
	.description = "Writes the traces into one native file that keeps them apart as runs, in "
		       "the order given. The file holds the functions' names, so it needs no "
		       "binary later. Merging in parts gives the same bytes as merging at once.\n"
		       "Every module is kept: here -b and --module only help to name the addresses "
		       "of formats that have no names. The output may be one of the inputs.",
	.examples = EXAMPLES("orderfile merge -o all.trace shard-*.trace",
			     "orderfile merge -b libapp.so -o start.trace logs/"),
	.options = OPTION_TABLES(output_options, trace_options, debug_file_options),
	.group = GROUP_INSPECTING,
	.rank = 2,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.may_update = may_update,
	.run = run,
};
