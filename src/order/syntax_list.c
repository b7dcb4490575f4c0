/* One name a line: sections, symbols, or Apple's `[ARCHITECTURE:][OBJECT.o:]SYMBOL`. */
#include "base/text.h"
#include "order/syntax.h"
#include "trace/scan.h"

static char *skip_architecture(char *line)
{
	static const char *const architectures[] = {
		"arm:", "armv7:", "arm64:", "arm64e:", "i386:", "ppc:", "ppc64:", "x86_64:"};
	for (size_t i = 0; i < COUNT_OF(architectures); i++) {
		const char *rest = text_after(line, architectures[i]);
		if (rest && *rest != ':')
			return line + (rest - line);
	}
	return line;
}

/* Objective-C names have colons too, so one separates only after the name of an object file. */
static char *skip_object(char *line)
{
	char *colon = strchr(line, ':');
	size_t length = colon ? (size_t)(colon - line) : 0;
	if (length && line[length - 1] == ')')
		length--;
	return length > 2 && memcmp(line + length - 2, ".o", 2) == 0 ? colon + 1 : line;
}

/* A comment after a name follows white space. */
static char *find_comment(char *line)
{
	for (char *at = line; (at = strpbrk(at, "#/")); at++)
		if (at > line && is_blank(at[-1]) && (*at == '#' || at[1] == '/' || at[1] == '*'))
			return at;
	return NULL;
}

enum of_status list_take_line(struct order_parser *parser, char *line, struct of_error *err)
{
	if (strchr(line, '\r'))
		return FAIL_AT_LINE(parser->input, err,
				    "a carriage return inside the line; save the file with LF or "
				    "CRLF line endings");
	if (strchr(line, ':') && !text_after(line, ".text."))
		line = text_trim(skip_object(skip_architecture(line)));
	char *comment = find_comment(line);
	if (!comment)
		return parser_add(parser, line, NULL, err);

	AUTO_FREE text_buffer written = {0};
	TRY(text_append_string(&written, line, err));
	comment[-1] = '\0';
	TRY(parser_add(parser, text_trim(line), written.items, err));
	parser_skip_comments(parser, comment);
	return OF_OK;
}
