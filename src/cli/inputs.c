#include "cli/inputs.h"

#include "base/path.h"
#include "cli/destination.h"
#include "cli/messages.h"
#include "trace/qtrace/directory.h"

static const char *binary_path, *debug_file;
static struct trace_request request = {.warnings = &printed_warnings};
static struct filter_options filter;

const struct option_spec trace_options[] = {
	{"binary", 'b', "FILE",
	 "the ELF file or nm listing that picks the module and gives its symbols",
	 .text = &binary_path, .file = INPUT_FILE},
	{"module", 0, "GLOB", "pick the module by its path or file name in the traces",
	 .text = &request.search.pattern},
	{"input-format", 0, "NAME", "the format of the traces (default: recognised from content)",
	 .text = &request.format},
	{"root", 'r', "DIR", "look for the traced system's files under DIR",
	 .text = &request.search.root},
	{"kernel", 0, "ELF", "the kernel of a whole-system trace", .text = &request.search.kernel,
	 .file = INPUT_FILE},
	{"group-by-thread", 0, NULL,
	 "order a run of cygprofile logs by process and thread, then by time",
	 .flag = &request.readers.group_by_thread},
	{"include", 'i', "WHAT",
	 "keep only this thread id, function or file pattern, :kernel or :libs; may be repeated",
	 .list = &filter.include},
	{"exclude", 'e', "WHAT", "leave that out; may be repeated", .list = &filter.exclude},
	{"lump", 'l', "WHAT", "treat all of that as one function; may be repeated",
	 .list = &filter.lump},
	{"no-methods", 0, NULL,
	 "charge an emulator trace's time to machine code, never to Dalvik methods",
	 .flag = &request.readers.ignores_methods},
	{0},
};

const struct option_spec debug_file_options[] = {
	{"debug-file", 0, "FILE",
	 "take the symbols of a stripped binary from this debug file, or from one in this "
	 "directory",
	 .text = &debug_file, .file = INPUT_FILE},
	{0},
};

static void announce(const char *step)
{
	if (step)
		progress("%s", step);
	else
		progress_end();
}

const struct job_context *command_context(void)
{
	static struct job_context context;
	context = (struct job_context){{.debug_file = debug_file,
					.root = request.search.root,
					.warnings = &printed_warnings},
				       &printed_warnings,
				       .announce = announce};
	return &context;
}

enum of_status trace_inputs_open(struct trace_inputs *inputs, const struct invocation *call,
				 struct of_error *err)
{
	if (binary_path && inputs->takes_tree && path_is_directory(binary_path))
		inputs->tree = binary_path;
	else if (binary_path)
		TRY(binary_open(binary_path, &command_context()->opening, &inputs->binary, err));
	inputs->request = request;
	inputs->request.paths = call->operands;
	inputs->request.path_count = call->operand_count;
	inputs->request.binary = inputs->binary;
	inputs->request.search.debug_file = inputs->binary ? NULL : debug_file;
	inputs->filter = filter;
	inputs->request.filter = &inputs->filter;
	inputs->request.output_path = destination_path();
	qtrace_take_kernel_operand(&inputs->request);
	return OF_OK;
}

void trace_inputs_deinit(struct trace_inputs *inputs)
{
	binary_free(inputs->binary);
}

enum of_status trace_inputs_explain_nothing(const struct trace_inputs *inputs, struct of_error *err)
{
	const char *trace = inputs->request.paths[0];
	if (filter.include.count || filter.exclude.count) {
		warnings_add(inputs->request.warnings, "%s: the filters leave nothing", trace);
		return OF_OK;
	}
	if (inputs->filter.only_module || inputs->binary)
		return FAIL(err, OF_E_INPUT,
			    "%s: nothing ran in %s; `orderfile functions --details` shows the "
			    "modules, and --module picks one",
			    trace,
			    inputs->filter.only_module ? inputs->filter.only_module
						       : inputs->binary->path);
	return FAIL(err, OF_E_INPUT, "%s: the recording is empty: no function ran; record again",
		    trace);
}
