/* What the readers of text formats share: words, and the lines at the start of a file. */
#ifndef TRACE_SCAN_H
#define TRACE_SCAN_H

#include "trace/reader.h"

#define NANOSECONDS_PER_SECOND UINT64_C(1000000000)

static inline bool is_blank(char character)
{
	return character == ' ' || character == '\t';
}

static inline bool is_digit(char character)
{
	return character >= '0' && character <= '9';
}

static inline const char *skip_blanks(const char *text)
{
	while (is_blank(*text))
		text++;
	return text;
}

static inline const char *skip_word(const char *text)
{
	while (*text && !is_blank(*text))
		text++;
	return text;
}

/* As scan_decimal(), these move *@cursor only if they return true. */
bool scan_text(const char **cursor, const char *expected);
bool scan_blanks(const char **cursor);
/* Hexadecimal after "0x", and otherwise decimal. */
bool scan_number(const char **cursor, uint64_t *out);

/* Whether all of @text is one decimal number. */
bool parse_decimal(const char *text, uint64_t *out);

/* Cuts the last word off a trimmed @line and returns it, or NULL if there is only one. */
char *cut_last_word(char *line);

/* The next line that is not blank and not a `#` comment, trimmed; NULL at the end. */
enum of_status input_content_line(struct input *input, char **line, struct of_error *err);

/* Declares @line, each one that @next gives in turn. As TRY() does, it returns on a failure. */
#define TRY_EACH_LINE(line, next, input, err)                                                      \
	for (char *(line); ({ TRY(next(input, &(line), err)); }), (line);)

/* A copy of a file's head, for a recogniser to take apart. */
struct head_lines {
	char *next;
	bool is_whole_file;
	char text[INPUT_HEAD_SIZE + 1];
};

void head_lines_init(struct head_lines *lines, const struct trace_head *head);
/* As input_content_line(). A line that the end of the head cuts is left out. */
char *head_lines_next(struct head_lines *lines);

/* Whether the head is text, has a line, and @accepts every one. */
bool head_has_only(const struct trace_head *head, bool (*accepts)(char *line));

#endif
