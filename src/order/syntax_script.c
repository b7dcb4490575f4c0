/*
 * GNU ld's scripts and ordering files, whole or as a fragment to include. The entries are the
 * `.text.` sections between parentheses. Everything else in a script is passed over.
 */
#include <inttypes.h>

#include "base/text.h"
#include "order/syntax.h"

#define BLANKS " \t\r\f\v"

static bool starts_with_keyword(const char *line)
{
	static const char *const blocks[] = {"SECTIONS", "MEMORY", "PHDRS"};
	for (size_t i = 0; i < COUNT_OF(blocks); i++) {
		const char *rest = text_after(line, blocks[i]);
		if (rest && strchr(BLANKS "{", *rest))
			return true;
	}
	static const char *const commands[] = {
		"ASSERT", "EXCLUDE_FILE", "ENTRY",   "EXTERN",	   "GROUP", "HIDDEN",  "INPUT",
		"KEEP",	  "OUTPUT",	  "PROVIDE", "SEARCH_DIR", "SORT",  "STARTUP", "TARGET"};
	/* OUTPUT_FORMAT(...) and PROVIDE_HIDDEN(...) too. */
	size_t capitals = strspn(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
	for (size_t i = 0; i < COUNT_OF(commands); i++)
		if (text_after(line, commands[i]))
			return line[capitals + strspn(line + capitals, BLANKS)] == '(';
	return false;
}

static bool is_at_end(const char *text)
{
	return !*text || *text == '#' || text_after(text, "//");
}

bool script_starts_with(const char *line)
{
	if (text_after(line, ".text")) {
		/* An output section: `.text : {`, `.text: {` or `.text.ordered ALIGN(64) : {`. */
		const char *rest = line + strcspn(line, BLANKS);
		rest += strspn(rest, BLANKS);
		return text_after(line, ".text:") || *rest == ':' || text_after(rest, "ALIGN");
	}
	const char *parenthesis = strchr(line, '(');
	if (parenthesis &&
	    (*line == '*' || text_after(parenthesis + strspn(parenthesis, "( \""), ".text")))
		return true;
	const char *equals = strchr(line, '=');
	return starts_with_keyword(line) || (equals && strchr(equals, ';'));
}

bool script_has_line(const struct order_parser *parser, const char *line)
{
	if (parser->depth || parser->has_braces)
		return true;
	if (parser->order->syntax == ORDER_LIST)
		return *line == '*' && line[1 + strspn(line + 1, BLANKS)] == '(';
	const char *rest = line + strcspn(line, BLANKS "(){};=");
	rest += strspn(rest, BLANKS);
	return !(is_at_end(rest) || text_after(rest, "/*")) || script_starts_with(line);
}

static void open_parenthesis(struct order_parser *parser)
{
	if (parser->depth++)
		return;
	parser->statement++;
	parser->statement_line = parser->input->line_number;
	parser->first_entry = parser->order->entries.count;
	parser->catches_all = false;
}

static enum of_status close_parenthesis(struct order_parser *parser, struct of_error *err)
{
	if (!parser->depth)
		return FAIL_AT_LINE(parser->input, err,
				    "a ) that closes nothing; put a name that has one in quotes");
	parser->is_expression = false;
	/* `*(.text.hot .text.hot.*)` is part of the default script, and names no function. */
	if (--parser->depth == 0 && parser->catches_all)
		parser->order->entries.count = parser->first_entry;
	return OF_OK;
}

static enum of_status take_word(struct order_parser *parser, const char *word, struct of_error *err)
{
	static const char *const about_output_sections[] = {"ADDR", "ALIGNOF", "LOADADDR",
							    "SIZEOF"};
	for (size_t i = 0; i < COUNT_OF(about_output_sections); i++)
		parser->is_expression |= text_equals(word, about_output_sections[i]);
	parser->has_braces |= !parser->depth && strchr(word, '{');
	if (!parser->depth)
		parser->is_of_start_file = text_ends_with(word, "crt1.o");
	/* The C library's start file has no function sections, and `_start` is all of its code. */
	else if (parser->is_of_start_file && text_equals(word, ".text"))
		word = ".text._start";
	bool is_entry = parser->depth && !parser->is_expression && text_after(word, ".text");
	return is_entry ? parser_add(parser, word, NULL, err) : OF_OK;
}

/* Takes the word at *@cursor, quoted or not, and moves past it. */
static enum of_status scan_word(struct order_parser *parser, char **cursor, struct of_error *err)
{
	bool quoted = **cursor == '"';
	char *word = *cursor + quoted;
	char *end = word + strcspn(word, quoted ? "\"" : BLANKS "(),;\"");
	if (quoted && !*end)
		return FAIL_AT_LINE(parser->input, err, "a quote that is never closed; add the \"");
	char delimiter = *end;
	*end = '\0';
	TRY(take_word(parser, word, err));
	*end = delimiter;
	*cursor = end + quoted;
	return OF_OK;
}

enum of_status script_take_line(struct order_parser *parser, char *line, struct of_error *err)
{
	while (!is_at_end(line = parser_skip_comments(parser, line))) {
		if (*line == '(')
			open_parenthesis(parser);
		else if (*line == ')')
			TRY(close_parenthesis(parser, err));
		if (strchr("(),;", *line))
			line++;
		else
			TRY(scan_word(parser, &line, err));
	}
	return OF_OK;
}

enum of_status script_finish(const struct order_parser *parser, struct of_error *err)
{
	if (parser->depth)
		return FAIL(err, OF_E_INPUT,
			    "%s:%" PRIu64 ": a ( that is never closed, so the script is cut short "
			    "or damaged; generate it again",
			    parser->order->path, parser->statement_line);
	return OF_OK;
}
