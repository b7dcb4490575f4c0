#include "linker/script.h"

#include "base/text.h"
#include "binary/section_prefix.h"

#include <stdio.h>
#include <sys/param.h>

#define SPACES " \t\r\n\f\v"
#define PUNCTUATION "(){};,"

/* Its length is 0 at the end. */
static struct script_text next_token(const char **cursor)
{
	const char *at = *cursor + strspn(*cursor, SPACES);
	while (text_after(at, "/*")) {
		const char *end = strstr(at + 2, "*/");
		at = end ? end + 2 : at + strlen(at);
		at += strspn(at, SPACES);
	}
	size_t length;
	if (*at == '"') {
		const char *end = strchrnul(at + 1, '"');
		length = end - at + (*end != '\0');
	} else {
		length = strcspn(at, SPACES PUNCTUATION "\"");
		length += !length && *at;
	}
	*cursor = at + length;
	return (struct script_text){at, length};
}

static bool token_is(struct script_text token, const char *text)
{
	return token.length == strlen(text) && memcmp(token.start, text, token.length) == 0;
}

static struct script_text unquoted(struct script_text token)
{
	if (token.length < 2 || *token.start != '"')
		return token;
	return (struct script_text){token.start + 1, token.length - 2};
}

/* What a statement takes. A later kind outweighs an earlier one. */
enum reach {
	REACH_NONE,
	REACH_GROUPS, /* `.text.hot.*` and the like */
	REACH_PINNED, /* code that the script's author has picked out */
	REACH_ALL_FUNCTIONS,
};

static enum reach reach_of_pattern(struct script_text pattern)
{
	char name[64];
	if (!text_after(pattern.start, ".text"))
		return REACH_NONE;
	snprintf(name, sizeof name, "%.*s", (int)MIN(pattern.length, sizeof name), pattern.start);
	if (text_equals(name, ".text.*") || text_equals(name, ".text*"))
		return REACH_ALL_FUNCTIONS;
	if (section_is_catch_all(name))
		return REACH_GROUPS;
	const char *rest = text_after(name, ".text.");
	return text_equals(name, ".text") || (rest && section_prefix_is_all(rest)) ? REACH_NONE
										   : REACH_PINNED;
}

struct statement {
	enum reach reach;
	struct script_text excluded_files;
};

/* What is between the parenthesis just read and the next. */
static struct script_text read_list(const char **cursor)
{
	const char *start = *cursor;
	struct script_text token;
	do
		token = next_token(cursor);
	while (token.length && !token_is(token, ")"));
	return (struct script_text){start, token.start - start};
}

/* Reads on to the parenthesis that closes `HEAD(`. */
static struct statement read_statement(struct script_text head, const char **cursor)
{
	struct statement statement = {0};
	bool any_file = token_is(head, "*");
	struct script_text previous = head;
	for (size_t depth = 1; depth;) {
		struct script_text token = next_token(cursor);
		if (!token.length)
			break;
		if (token_is(token, "(") && token_is(previous, "EXCLUDE_FILE")) {
			struct script_text files = read_list(cursor);
			if (statement.reach != REACH_ALL_FUNCTIONS)
				statement.excluded_files = files;
		} else {
			depth += token_is(token, "(");
			depth -= token_is(token, ")");
		}
		any_file |= token_is(head, "KEEP") && token_is(token, "*");
		enum reach reach = reach_of_pattern(unquoted(token));
		statement.reach = MAX(statement.reach, reach && !any_file ? REACH_PINNED : reach);
		previous = token;
	}
	return statement;
}

/* `hot_end = .` does, and `. = ALIGN(4)` does not. */
static bool defines_symbol(struct script_text previous, struct script_text token)
{
	if (token_is(token, "PROVIDE") || token_is(token, "PROVIDE_HIDDEN") ||
	    token_is(token, "HIDDEN"))
		return true;
	const char *equals = memchr(token.start, '=', token.length);
	if (!equals)
		return false;
	size_t name_length = strcspn(token.start, "+-=");
	return !token_is(name_length ? (struct script_text){token.start, name_length} : previous,
			 ".");
}

struct script_outline script_outline_of(const char *text)
{
	struct script_outline outline = {0};
	const char *cursor = text, *first_group = NULL;
	struct script_text previous = {text, 0};
	for (struct script_text token; (token = next_token(&cursor)).length; previous = token) {
		outline.only_inserts |= token_is(token, "INSERT");
		outline.has_regions |= token_is(token, "MEMORY");
		if (token_is(token, "{") || defines_symbol(previous, token))
			first_group = NULL;
		if (!token_is(token, "(") || outline.has_place)
			continue;
		const char *start = previous.start;
		struct script_text excluded_files = {0};
		if (token_is(previous, "EXCLUDE_FILE")) {
			excluded_files = read_list(&cursor);
			previous = next_token(&cursor);
			next_token(&cursor);
		}
		struct statement statement = read_statement(previous, &cursor);
		if (statement.reach == REACH_PINNED)
			first_group = NULL;
		else if (statement.reach != REACH_NONE && !first_group)
			first_group = start;
		if (statement.reach == REACH_ALL_FUNCTIONS) {
			outline.has_place = true;
			outline.place = first_group - text;
			outline.excluded_files =
				excluded_files.length ? excluded_files : statement.excluded_files;
		}
	}
	return outline;
}

bool script_find_include(const char *text, struct script_text *command, struct script_text *file)
{
	for (struct script_text token; (token = next_token(&text)).length;) {
		if (!token_is(token, "INCLUDE"))
			continue;
		*file = unquoted(next_token(&text));
		*command = (struct script_text){token.start, text - token.start};
		return true;
	}
	return false;
}
