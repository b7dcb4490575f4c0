#include "cli/inputs.h"

#include "cli/messages.h"

static const char *binary_path, *debug_file;
static struct trace_request request = {.warnings = &printed_warnings};

const struct option_spec trace_options[] = {
	{"binary", 'b', "FILE",
	 "the ELF file or nm listing that picks the module and gives its symbols",
	 .text = &binary_path},
	{"module", 0, "GLOB", "pick the module by its path or file name in the traces",
	 .text = &request.module_pattern},
	{"input-format", 0, "NAME", "the format of the traces (default: recognised from content)",
	 .text = &request.format},
	{"root", 'r', "DIR", "look for the traced system's files under DIR", .text = &request.root},
	{"kernel", 0, "ELF", "the kernel of a whole-system trace", .text = &request.kernel},
	{"group-by-thread", 0, NULL,
	 "order a run of cygprofile logs by process and thread, then by time",
	 .flag = &request.group_by_thread},
	{0},
};

const struct option_spec debug_file_options[] = {
	{"debug-file", 0, "FILE", "take the symbols of a stripped binary from FILE",
	 .text = &debug_file},
	{0},
};

enum of_status open_main_binary(const char *path, struct binary **out, struct of_error *err)
{
	struct binary_options options = {debug_file, request.root, &printed_warnings};
	return binary_open(path, &options, out, err);
}

enum of_status open_other_binary(const char *path, struct binary **out, struct of_error *err)
{
	struct binary_options options = {NULL, request.root, &printed_warnings};
	return path ? binary_open(path, &options, out, err) : OF_OK;
}

enum of_status trace_inputs_open(struct trace_inputs *inputs, const struct invocation *call,
				 struct of_error *err)
{
	if (binary_path)
		TRY(open_main_binary(binary_path, &inputs->binary, err));
	inputs->request = request;
	inputs->request.paths = call->operands;
	inputs->request.path_count = call->operand_count;
	inputs->request.binary = inputs->binary;
	return OF_OK;
}

void trace_inputs_deinit(struct trace_inputs *inputs)
{
	binary_free(inputs->binary);
}
