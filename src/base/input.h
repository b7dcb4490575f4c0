/* Reads a file or a pipe in constant memory, by lines or by bytes, with a look ahead. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include <stdbool.h>

#include "base/memory.h"

#define INPUT_LINE_LIMIT ((size_t)16 << 20)
#define INPUT_HEAD_SIZE ((size_t)64 << 10)

struct input {
	char *name;	      /* for messages: the path, or "standard input" */
	uint64_t line_number; /* of the line last returned */
	size_t line_length;
	bool line_was_cut; /* that line is the last, and has no newline */
	bool allows_nul;   /* set it to be given lines with NUL bytes, instead of a refusal */
	size_t line_limit; /* set it for another than INPUT_LINE_LIMIT */

	int descriptor; /* -1 for text in memory */
	bool at_end;
	char *buffer;
	size_t start, end, capacity;
};

/* The path "-" is standard input. */
enum of_status input_open(const char *path, struct input **out, struct of_error *err);
/* Reads from a copy of @bytes. */
enum of_status input_from_memory(const char *name, const void *bytes, size_t length,
				 struct input **out, struct of_error *err);
void input_free(struct input *input);
DEFINE_AUTO(input)

/*
 * The unread bytes, without consuming them: at least INPUT_HEAD_SIZE unless the input ends sooner,
 * followed by a NUL. They are valid until the next call.
 */
enum of_status input_peek(struct input *input, const char **bytes, size_t *length,
			  struct of_error *err);
/* Consumes @length of the bytes that input_peek() gave. */
void input_skip(struct input *input, size_t length);

/*
 * The next line, or NULL at the end. It has no line ending (LF or CRLF) and no byte-order mark.
 * The caller may change it, and it is valid until the next call.
 */
enum of_status input_line(struct input *input, char **line, struct of_error *err);

/* @text, past its UTF-8 byte-order mark if it has one. */
const char *skip_byte_order_mark(const char *text);

/* A failure that starts with "FILE:LINE: ". */
#define FAIL_AT_LINE(input, err, ...)                                                              \
	(error_set(err, OF_E_INPUT, __VA_ARGS__), input_locate_error(input, err), OF_E_INPUT)
void input_locate_error(const struct input *input, struct of_error *err);

#endif
