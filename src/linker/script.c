#include "linker/script.h"

#include "base/text.h"
#include "names/section_prefix.h"

#include <fnmatch.h>
#include <stdio.h>
#include <sys/param.h>

#define SPACES " \t\r\n\f\v"
#define PUNCTUATION "(){};,"

/* Its length is 0 at the end. */
static struct script_text next_token(const char **cursor)
{
	const char *at = *cursor + strspn(*cursor, SPACES);
	while (text_after(at, "/*") || *at == '#') {
		const char *closing = *at == '#' ? "\n" : "*/",
			   *end = strstr(at + 1 + (*at == '/'), closing);
		at = end ? end + strlen(closing) : at + strlen(at);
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
	/* Linux spells it with a class, to spare sections such as `.text..page_aligned`. */
	if (text_equals(name, ".text.*") || text_equals(name, ".text*") ||
	    text_equals(name, ".text.[0-9a-zA-Z_]*"))
		return REACH_ALL_FUNCTIONS;
	if (section_is_catch_all(name))
		return REACH_GROUPS;
	const char *rest = text_after(name, ".text.");
	return text_equals(name, ".text") || (rest && section_prefix_is_all(rest)) ? REACH_NONE
										   : REACH_PINNED;
}

struct statement {
	enum reach reach;
	struct script_text excluded_files; /* of its pattern for all functions */
	bool spares_some;		   /* by an exclusion or a class of characters */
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
	struct script_text excluded_files = {0}; /* from the next pattern only */
	for (size_t depth = 1; depth;) {
		struct script_text token = next_token(cursor);
		if (!token.length)
			break;
		if (token_is(token, "EXCLUDE_FILE")) {
			next_token(cursor);
			excluded_files = read_list(cursor);
			statement.spares_some = true;
			continue;
		}
		depth += token_is(token, "(");
		depth -= token_is(token, ")");
		any_file |= token_is(head, "KEEP") && token_is(token, "*");
		enum reach reach = reach_of_pattern(unquoted(token));
		if (reach == REACH_ALL_FUNCTIONS) {
			statement.excluded_files = excluded_files;
			statement.spares_some |= memchr(token.start, '[', token.length) != NULL;
		}
		if (*token.start == '.')
			excluded_files = (struct script_text){0};
		statement.reach = MAX(statement.reach, reach && !any_file ? REACH_PINNED : reach);
	}
	return statement;
}

/* The same for `EXCLUDE_FILE(`, which stands before a statement. */
static struct statement read_excluding_statement(const char **cursor)
{
	struct script_text excluded_files = read_list(cursor), head = next_token(cursor);
	next_token(cursor);
	struct statement statement = read_statement(head, cursor);
	statement.excluded_files = excluded_files;
	statement.spares_some = true;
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

/* The statements for the compilers' groups that have come since the output section began. */
struct groups_ahead {
	const char *first;
	size_t count;
	bool is_interrupted; /* by a symbol, or by pinned code */
};

struct script_outline script_outline_of(const char *text)
{
	struct script_outline outline = {0};
	struct groups_ahead groups = {0};
	const char *cursor = text;
	struct script_text previous = {text, 0};
	for (struct script_text token; (token = next_token(&cursor)).length; previous = token) {
		outline.only_inserts |= token_is(token, "INSERT");
		outline.has_regions |= token_is(token, "MEMORY");
		bool is_symbol = defines_symbol(previous, token);
		/* A symbol after a single group marks its end, and the order must stay out of it.
		 */
		if (token_is(token, "{") || (is_symbol && groups.count == 1))
			groups = (struct groups_ahead){0};
		groups.is_interrupted |= is_symbol && groups.count;
		if (!token_is(token, "(") || outline.has_place)
			continue;
		struct statement statement = token_is(previous, "EXCLUDE_FILE")
						     ? read_excluding_statement(&cursor)
						     : read_statement(previous, &cursor);
		outline.takes_code |= statement.reach != REACH_NONE;
		if (statement.reach == REACH_PINNED)
			groups.is_interrupted |= groups.count > 0;
		else if (statement.reach != REACH_NONE && groups.count++ == 0)
			groups.first = previous.start;
		if (statement.reach == REACH_ALL_FUNCTIONS) {
			outline.has_place = true;
			outline.place = groups.first - text;
			outline.excluded_files = statement.excluded_files;
			outline.passed =
				(struct script_text){groups.first, previous.start - groups.first};
			outline.is_plain = !groups.is_interrupted && !statement.spares_some;
		}
	}
	return outline;
}

bool script_pins_section(const struct script_outline *outline, const char *section)
{
	const char *cursor = outline->passed.start;
	for (struct script_text token;
	     outline->passed.length && (token = next_token(&cursor)).length &&
	     token.start < outline->passed.start + outline->passed.length;) {
		char pattern[256];
		token = unquoted(token);
		snprintf(pattern, sizeof pattern, "%.*s", (int)MIN(token.length, sizeof pattern),
			 token.start);
		if (reach_of_pattern(token) == REACH_PINNED && fnmatch(pattern, section, 0) == 0)
			return true;
	}
	return false;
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
