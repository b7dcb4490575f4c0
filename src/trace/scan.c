#include "trace/scan.h"

bool scan_text(const char **cursor, const char *expected)
{
	const char *rest = text_after(*cursor, expected);
	if (rest)
		*cursor = rest;
	return rest != NULL;
}

bool scan_blanks(const char **cursor)
{
	const char *start = *cursor;
	*cursor = skip_blanks(start);
	return *cursor != start;
}

bool scan_number(const char **cursor, uint64_t *out)
{
	const char *digits = text_after(*cursor, "0x");
	if (!digits)
		return scan_decimal(cursor, out);
	if (!scan_hex(&digits, out))
		return false;
	*cursor = digits;
	return true;
}

bool parse_decimal(const char *text, uint64_t *out)
{
	return scan_decimal(&text, out) && !*text;
}

char *cut_last_word(char *line)
{
	char *word = line + strlen(line);
	while (word > line && !is_blank(word[-1]))
		word--;
	if (word == line)
		return NULL;
	char *end = word;
	while (end > line && is_blank(end[-1]))
		end--;
	*end = '\0';
	return word;
}

static bool has_content(const char *line)
{
	return *line && *line != '#';
}

enum of_status input_content_line(struct input *input, char **line, struct of_error *err)
{
	do {
		TRY(input_line(input, line, err));
		if (!*line)
			return OF_OK;
		*line = text_trim(*line);
	} while (!has_content(*line));
	return OF_OK;
}

void head_lines_init(struct head_lines *lines, const struct trace_head *head)
{
	size_t length = head->length < INPUT_HEAD_SIZE ? head->length : INPUT_HEAD_SIZE;
	memcpy(lines->text, head->text, length);
	lines->text[length] = '\0';
	lines->next = lines->text;
	/* A byte-order mark may have been taken off a full head. */
	lines->is_whole_file = head->length + 3 < INPUT_HEAD_SIZE;
}

char *head_lines_next(struct head_lines *lines)
{
	for (char *line; (line = strsep(&lines->next, "\n"));) {
		if (!lines->next && !lines->is_whole_file)
			break;
		line = text_trim(line + (skip_byte_order_mark(line) - line));
		if (has_content(line))
			return line;
	}
	return NULL;
}

bool head_has_only(const struct trace_head *head, bool (*accepts)(char *line))
{
	if (memchr(head->text, '\0', head->length))
		return false;
	struct head_lines lines;
	head_lines_init(&lines, head);
	char *line = head_lines_next(&lines);
	if (!line)
		return false;
	while (line && accepts(line))
		line = head_lines_next(&lines);
	return !line;
}
