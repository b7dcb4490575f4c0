#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"

static enum of_status create(const char *name, size_t capacity, struct input **out,
			     struct of_error *err)
{
	AUTO(input) struct input *input = NULL;
	TRY(ALLOCATE(input, 1, err));
	input->descriptor = -1;
	input->capacity = capacity;
	input->name = strdup(name);
	if (!input->name)
		return FAIL_NO_MEMORY(err);
	TRY(ALLOCATE(input->buffer, capacity + 1, err));
	*out = TAKE(input);
	return OF_OK;
}

enum of_status input_open(const char *path, struct input **out, struct of_error *err)
{
	bool is_standard_input = text_equals(path, "-");
	AUTO(input) struct input *input = NULL;
	TRY(create(is_standard_input ? "standard input" : path, 2 * INPUT_HEAD_SIZE, &input, err));
	input->descriptor = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
					      : open(path, O_RDONLY | O_CLOEXEC);
	if (input->descriptor < 0)
		return FAIL_SYSTEM(err, "%s: cannot open", input->name);
	*out = TAKE(input);
	return OF_OK;
}

enum of_status input_from_memory(const char *name, const void *bytes, size_t length,
				 struct input **out, struct of_error *err)
{
	TRY(create(name, length, out, err));
	if (length)
		memcpy((*out)->buffer, bytes, length);
	(*out)->end = length;
	(*out)->at_end = true;
	return OF_OK;
}

void input_free(struct input *input)
{
	if (!input)
		return;
	if (input->descriptor >= 0)
		close(input->descriptor);
	free(input->name);
	free(input->buffer);
	free(input);
}

static enum of_status read_more(struct input *input, struct of_error *err)
{
	if (input->start) {
		memmove(input->buffer, input->buffer + input->start, input->end - input->start);
		input->end -= input->start;
		input->start = 0;
	}
	if (input->end == input->capacity) {
		char *grown = realloc(input->buffer, 2 * input->capacity + 1);
		if (!grown)
			return FAIL_NO_MEMORY(err);
		input->buffer = grown;
		input->capacity *= 2;
	}
	ssize_t length = TEMP_FAILURE_RETRY(
		read(input->descriptor, input->buffer + input->end, input->capacity - input->end));
	if (length < 0)
		return FAIL_SYSTEM(err, "%s: cannot read", input->name);
	input->at_end = length == 0;
	input->end += length;
	input->buffer[input->end] = '\0';
	return OF_OK;
}

enum of_status input_peek(struct input *input, const char **bytes, size_t *length,
			  struct of_error *err)
{
	while (!input->at_end && input->end - input->start < INPUT_HEAD_SIZE)
		TRY(read_more(input, err));
	*bytes = input->buffer + input->start;
	*length = input->end - input->start;
	return OF_OK;
}

void input_skip(struct input *input, size_t length)
{
	input->start += length;
}

const char *skip_byte_order_mark(const char *text)
{
	const char *rest = text_after(text, "\xef\xbb\xbf");
	return rest ? rest : text;
}

/* Buffers a whole line. *@length leaves out its newline. */
static enum of_status buffer_line(struct input *input, size_t *length, struct of_error *err)
{
	for (size_t searched = 0;;) {
		const char *start = input->buffer + input->start;
		size_t available = input->end - input->start;
		const char *newline = memchr(start + searched, '\n', available - searched);
		*length = searched = newline ? (size_t)(newline - start) : available;
		size_t limit = input->line_limit ? input->line_limit : INPUT_LINE_LIMIT;
		if (*length > limit)
			return FAIL(err, OF_E_LIMIT,
				    "%s:%" PRIu64 ": the line is longer than the limit of %zu MiB; "
				    "check that this is the right file",
				    input->name, input->line_number + 1, limit >> 20);
		if (newline || input->at_end)
			return OF_OK;
		TRY(read_more(input, err));
	}
}

enum of_status input_line(struct input *input, char **line, struct of_error *err)
{
	size_t length;
	TRY(buffer_line(input, &length, err));
	*line = NULL;
	if (input->start == input->end)
		return OF_OK;
	char *text = input->buffer + input->start;
	input->line_number++;
	input->line_was_cut = input->start + length == input->end;
	input->start += length + !input->line_was_cut;
	if (!input->allows_nul && memchr(text, '\0', length))
		return FAIL_AT_LINE(input, err,
				    "a NUL byte, so this is binary data or UTF-16; "
				    "give a text file saved as UTF-8");
	while (length && text[length - 1] == '\r')
		length--;
	if (input->line_number == 1 && input->line_was_cut && memchr(text, '\r', length))
		return FAIL_AT_LINE(input, err,
				    "its lines end in CR alone; save it with LF or CRLF");
	text[length] = '\0';
	/* On any line, because joining files with cat leaves their marks in the middle. */
	size_t mark = text[0] == '\xef' ? skip_byte_order_mark(text) - text : 0;
	*line = text + mark;
	input->line_length = length - mark;
	return OF_OK;
}

void input_locate_error(const struct input *input, struct of_error *err)
{
	if (err)
		error_set(err, err->status, "%s:%" PRIu64 ": %s", input->name, input->line_number,
			  err->message);
}
