#include "trace/qtrace/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/path.h"
#include "binary/elf_file.h"

bool qtrace_is_directory(const char *path)
{
	int directory = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	if (directory < 0)
		return false;
	bool found = faccessat(directory, "qtrace.static", F_OK, 0) == 0 ||
		     faccessat(directory, "qtrace.bb", F_OK, 0) == 0 ||
		     faccessat(directory, "qtrace.pid", F_OK, 0) == 0;
	close(directory);
	return found;
}

void qtrace_take_kernel_operand(struct trace_request *request)
{
	size_t count = request->path_count;
	if (count < 2 || request->search.kernel || !qtrace_is_directory(request->paths[count - 2]))
		return;
	const char *last = request->paths[count - 1];
	if (access(last, F_OK) != 0 && count == 2 && !text_equals(last, "-")) {
		warnings_add(request->warnings, "%s: no such kernel file; going on without it",
			     last);
		request->path_count--;
	}
	if (elf_file_is_at(last))
		request->search.kernel = request->paths[--request->path_count];
}

enum of_status qtrace_open_file(const struct qtrace_directory *directory, const char *name,
				bool is_optional, struct input **out, struct of_error *err)
{
	SCOPED(arena) struct arena arena = {0};
	const char *path;
	TRY(path_join(&arena, directory->path, name, &path, err));
	if (access(path, F_OK) == 0 || errno != ENOENT)
		return input_open(path, out, err);
	if (is_optional)
		return OF_OK;
	return FAIL(err, OF_E_INPUT,
		    "%s: the file is missing; copy the whole directory that the emulator wrote",
		    path);
}
