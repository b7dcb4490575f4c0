#include "trace/foreign/callgrind_parts.h"

#include <stdlib.h>

#include "base/digest.h"
#include "base/path.h"
#include "trace/scan.h"

/* What the headers of some dumps say. */
struct parts {
	uint64_t process; /* a digest of its id and its command */
	uint64_t current, last;
	uint64_t final; /* the one that the program's end triggered, or 0 */
	bool is_divided;
};

static void note_header(struct parts *parts, const char *line)
{
	const char *value;
	if (text_after(line, "pid:") || text_after(line, "cmd:")) {
		parts->process = digest_add_bytes(parts->process, line, strlen(line));
	} else if ((value = text_after(line, "part:"))) {
		parse_decimal(skip_blanks(value), &parts->current);
		parts->last = parts->current > parts->last ? parts->current : parts->last;
		parts->is_divided |= parts->current != 1;
	} else if (text_after(line, "desc: Trigger:")) {
		if (strstr(line, "Program termination"))
			parts->final = parts->current;
		else
			parts->is_divided = true;
	}
}

static struct parts parts_of_head(const struct trace_head *head, bool *has_thread)
{
	struct parts parts = {0};
	struct head_lines lines;
	head_lines_init(&lines, head);
	for (const char *line; (line = head_lines_next(&lines)) && !text_after(line, "events:");) {
		note_header(&parts, line);
		*has_thread |= text_after(line, "thread:") != NULL;
	}
	return parts;
}

uint64_t callgrind_run_of_part(const struct trace_head *head)
{
	bool has_thread = false;
	struct parts parts = parts_of_head(head, &has_thread);
	return parts.is_divided || has_thread ? parts.process : 0;
}

/* With --combine-dumps one file has many parts, so all of it is searched. */
static enum of_status list_parts(const char *path, struct parts *parts, index_array *numbers,
				 struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	TRY_EACH_LINE (line, input_content_line, input, err) {
		note_header(parts, line);
		if (text_after(line, "part:") && parts->current)
			TRY(ARRAY_PUSH(*numbers, parts->current, err));
	}
	return OF_OK;
}

enum of_status callgrind_parts_are_whole(const struct trace_reading *reading, bool *is_whole,
					 struct of_error *err)
{
	struct trace_head head = {0};
	TRY(input_peek(reading->input, &head.text, &head.length, err));
	bool has_thread = false;
	*is_whole = !parts_of_head(&head, &has_thread).is_divided;
	if (*is_whole && reading->file_count == 1)
		return OF_OK;
	*is_whole = false;
	struct parts parts = {0};
	AUTO_FREE index_array numbers = {0};
	for (size_t i = 0; i < reading->file_count; i++) {
		const char *path = reading->files[i].path;
		/* A pipe cannot be read twice. */
		if (text_equals(path, "-") || !path_is_regular_file(path))
			return OF_OK;
		TRY(list_parts(path, &parts, &numbers, err));
	}
	indexes_sort_distinct(&numbers);
	*is_whole = parts.final == parts.last && numbers.count == parts.last;
	return OF_OK;
}
