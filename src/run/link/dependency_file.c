#include "run/link/dependency_file.h"

#include "base/output.h"
#include "run/link/files.h"

static enum of_status escape_for_make(const char *path, text_buffer *escaped, struct of_error *err)
{
	for (; *path; path++) {
		if (strchr(" #$", *path))
			TRY(text_append(escaped, *path == '$' ? "$" : "\\", 1, err));
		/* No rule can hold a newline, and a wildcard still finds the file. */
		TRY(text_append(escaped, *path == '\n' ? "?" : path, 1, err));
	}
	return text_append_string(escaped, "", err);
}

enum of_status dependency_file_rename(const char *path, const char *temporary,
				      const char *const *lasting, size_t count,
				      struct of_error *err)
{
	if (!temporary)
		return OF_OK;
	AUTO_FREE text_buffer text = {0};
	TRY(file_read_text(path, &text, err));
	AUTO_FREE text_buffer replacement = {0};
	for (size_t i = 0; i < count; i++) {
		TRY(text_append_string(&replacement, i ? " " : "", err));
		TRY(escape_for_make(lasting[i], &replacement, err));
	}

	AUTO(output) struct output *output = NULL;
	TRY(output_open(path, &output, err));
	const char *rest = text.items;
	for (const char *found; (found = strstr(rest, temporary));
	     rest = found + strlen(temporary)) {
		fwrite(rest, 1, found - rest, output->file);
		fputs(replacement.items, output->file);
	}
	fputs(rest, output->file);
	return output_commit(output, err);
}
