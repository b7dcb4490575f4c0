#include "order/script_syntax.h"

#include <inttypes.h>

#include "linker/script_token.h"
#include "order/order.h"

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

bool script_has_line(const struct script_scanner *scanner, bool is_in_list, const char *line)
{
	if (scanner->depth || scanner->has_braces)
		return true;
	if (is_in_list)
		return *line == '*' && line[1 + strspn(line + 1, BLANKS)] == '(';
	const char *rest = line + strcspn(line, BLANKS "(){};=");
	rest += strspn(rest, BLANKS);
	return !(is_at_end(rest) || text_after(rest, "/*")) || script_starts_with(line);
}

static void open_parenthesis(struct script_scanner *scanner)
{
	if (scanner->depth++)
		return;
	scanner->statement++;
	scanner->statement_line = scanner->reader->input->line_number;
}

static enum of_status close_parenthesis(struct script_scanner *scanner, struct of_error *err)
{
	if (!scanner->depth)
		return FAIL_AT_LINE(scanner->reader->input, err,
				    "a ) that closes nothing; put a name that has one in quotes");
	scanner->is_expression = false;
	scanner->depth--;
	return OF_OK;
}

/* Notes what the scanner's word says of those that follow. */
static enum of_status take_word(struct script_scanner *scanner, struct of_error *err)
{
	static const char *const about_output_sections[] = {"ADDR", "ALIGNOF", "LOADADDR",
							    "SIZEOF"};
	const char *word = scanner->word.items;
	for (size_t i = 0; i < COUNT_OF(about_output_sections); i++)
		scanner->is_expression |= text_equals(word, about_output_sections[i]);
	if (!scanner->depth)
		scanner->is_of_start_file = text_ends_with(word, "crt1.o");
	/* The C library's start file has no function sections, and `_start` is all of its code. */
	else if (scanner->is_of_start_file && text_equals(word, ".text"))
		return text_append_string(&scanner->word, "._start", err);
	return OF_OK;
}

/* *@section is set if the word @token stands for one. */
static enum of_status scan_word(struct script_scanner *scanner, struct script_text token,
				char **section, struct of_error *err)
{
	struct script_text word = script_unquoted(token);
	if (*token.start == '"' && word.start == token.start)
		return FAIL_AT_LINE(scanner->reader->input, err,
				    "a quote that is never closed; add the \"");
	scanner->word.count = 0;
	TRY(text_append(&scanner->word, word.start, word.length, err));
	TRY(take_word(scanner, err));
	/* Any script has statements for data. Only those of an order put the name in quotes. */
	bool is_data = *token.start == '"' && text_after(scanner->word.items, DATA_PREFIX);
	if (scanner->depth && !scanner->is_expression &&
	    (is_data || text_after(scanner->word.items, ".text")))
		*section = scanner->word.items;
	return OF_OK;
}

enum of_status script_next_section(struct script_scanner *scanner, char **line, char **section,
				   struct of_error *err)
{
	*section = NULL;
	while (!*section && !is_at_end(*line = list_skip_comments(scanner->reader, *line))) {
		struct script_text token = script_token_at(*line);
		*line += token.length;
		if (*token.start == '(')
			open_parenthesis(scanner);
		else if (*token.start == ')')
			TRY(close_parenthesis(scanner, err));
		else if (*token.start == '{')
			scanner->has_braces |= !scanner->depth;
		else if (!strchr("};,", *token.start))
			TRY(scan_word(scanner, token, section, err));
	}
	return OF_OK;
}

enum of_status script_finish(const struct script_scanner *scanner, struct of_error *err)
{
	if (scanner->depth)
		return FAIL(err, OF_E_INPUT,
			    "%s:%" PRIu64 ": a ( that is never closed, so the script is cut short "
			    "or damaged; generate it again",
			    scanner->reader->input->name, scanner->statement_line);
	return OF_OK;
}
