#include "trace/foreign/callgrind_parts.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/digest.h"
#include "base/path.h"
#include "trace/scan.h"

/* What the headers of some dumps say. */
struct parts {
	uint64_t process; /* a digest of its id and its command */
	uint64_t current, last;
	uint64_t final;	 /* the one that the program's end triggered, or 0 */
	uint64_t thread; /* of the current dump, if each thread has its own; otherwise 0 */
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
	} else if ((value = text_after(line, "thread:"))) {
		parse_decimal(skip_blanks(value), &parts->thread);
	} else if (text_after(line, "desc: Trigger:")) {
		if (strstr(line, "Program termination"))
			parts->final = parts->current;
		else
			parts->is_divided = true;
	}
}

static struct parts parts_of_head(const struct trace_head *head)
{
	struct parts parts = {0};
	struct head_lines lines;
	head_lines_init(&lines, head);
	for (const char *line; (line = head_lines_next(&lines)) && !text_after(line, "events:");)
		note_header(&parts, line);
	return parts;
}

uint64_t callgrind_run_of_part(const struct trace_head *head)
{
	struct parts parts = parts_of_head(head);
	return parts.is_divided || parts.thread ? parts.process : 0;
}

/* With --combine-dumps one file has many parts, so all of it is searched. */
static enum of_status list_parts(const char *path, struct parts *parts, index_array *numbers,
				 index_array *threads, struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	TRY_EACH_LINE (line, input_content_line, input, err) {
		note_header(parts, line);
		if (text_after(line, "part:") && parts->current)
			TRY(ARRAY_PUSH(*numbers, parts->current, err));
		if (text_after(line, "thread:") && parts->thread)
			TRY(ARRAY_PUSH(*threads, parts->thread, err));
	}
	return OF_OK;
}

/* No dump says how many threads there were, but the files are named NAME-01, NAME-02 and so on. */
static bool has_file_of_thread_beside(const char *path, size_t thread)
{
	const char *dash = strrchr(path, '-');
	char other[PATH_MAX];
	uint64_t own_thread;
	if (!dash || !parse_decimal(dash + 1, &own_thread))
		return false;
	snprintf(other, sizeof other, "%.*s-%02zu", (int)(dash - path), path, thread);
	return path_is_regular_file(other);
}

static bool lacks_thread(const struct trace_reading *reading, index_array *threads)
{
	indexes_sort_distinct(threads);
	if (!threads->count)
		return false;
	for (size_t i = 0; i < reading->file_count; i++)
		if (has_file_of_thread_beside(reading->files[i].path, threads->count + 1))
			return true;
	return threads->items[threads->count - 1] != threads->count;
}

enum of_status callgrind_parts_are_whole(const struct trace_reading *reading, bool *is_whole,
					 struct of_error *err)
{
	struct trace_head head = {0};
	TRY(input_peek(reading->input, &head.text, &head.length, err));
	struct parts first = parts_of_head(&head);
	*is_whole = !first.is_divided && !first.thread && reading->file_count == 1;
	if (*is_whole)
		return OF_OK;
	struct parts parts = {0};
	AUTO_FREE index_array numbers = {0};
	AUTO_FREE index_array threads = {0};
	for (size_t i = 0; i < reading->file_count; i++) {
		const char *path = reading->files[i].path;
		/* A pipe cannot be read twice. */
		if (text_equals(path, "-") || !path_is_regular_file(path))
			return OF_OK;
		TRY(list_parts(path, &parts, &numbers, &threads, err));
	}
	indexes_sort_distinct(&numbers);
	*is_whole = parts.final == parts.last && numbers.count == parts.last &&
		    !lacks_thread(reading, &threads);
	return OF_OK;
}
