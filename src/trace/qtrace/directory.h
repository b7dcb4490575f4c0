/* The directory that the Android emulator writes a trace to. */
#ifndef TRACE_QTRACE_DIRECTORY_H
#define TRACE_QTRACE_DIRECTORY_H

#include "base/input.h"
#include "trace/read.h"

struct qtrace_directory {
	const char *path;
	const struct warnings *warnings;
	unsigned version;
	bool is_raw; /* post_trace has not seen it, so the emulator may have been killed */
};

/* Whether @path has any of the files that every such trace has. */
bool qtrace_is_directory(const char *path);
/* The emulator's own tools take `TRACE KERNEL`, and do without a kernel that is not there. */
void qtrace_take_kernel_operand(struct trace_request *request);

/* Opens one of its files. If that is optional and not there, *@out stays NULL. */
enum of_status qtrace_open_file(const struct qtrace_directory *directory, const char *name,
				bool is_optional, struct input **out, struct of_error *err);

#endif
