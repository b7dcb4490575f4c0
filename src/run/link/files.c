#include "run/link/files.h"

#include <fnmatch.h>

#include "base/input.h"
#include "base/output.h"

enum of_status file_read_text(const char *path, text_buffer *text, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	for (size_t length = 1; length; input_skip(input, length)) {
		const char *bytes;
		TRY(input_peek(input, &bytes, &length, err));
		if (text->count + length > LINK_TEXT_LIMIT)
			return FAIL(err, OF_E_LIMIT,
				    "%s: larger than the limit of %zu MiB; check that this is the "
				    "right file",
				    path, LINK_TEXT_LIMIT >> 20);
		if (memchr(bytes, '\0', length))
			return FAIL(err, OF_E_INPUT,
				    "%s: has a NUL byte, so this is binary data or UTF-16; give a "
				    "text file saved as UTF-8",
				    path);
		TRY(text_append(text, bytes, length, err));
	}
	return OF_OK;
}

enum of_status file_write_text(const char *path, const char *text, struct of_error *err)
{
	AUTO(output) struct output *output = NULL;
	TRY(output_open(path, &output, err));
	fputs(text, output->file);
	return output_commit(output, err);
}

enum of_status file_copy_to_stream(const char *path, FILE *stream, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	for (size_t length = 1; length; input_skip(input, length)) {
		const char *bytes;
		TRY(input_peek(input, &bytes, &length, err));
		fwrite(bytes, 1, length, stream);
	}
	return OF_OK;
}

bool path_is_stream(const char *path)
{
	return text_equals(path, "-") || text_after(path, "/dev/std") ||
	       text_after(path, "/dev/fd/") || fnmatch("/proc/*/fd/*", path, FNM_PATHNAME) == 0;
}
