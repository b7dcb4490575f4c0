#include "linker/script.h"

#include "base/text.h"

#define SPACES " \t\r\n\f\v"
#define PUNCTUATION "(){};,"

struct token {
	const char *text;
	size_t length; /* 0 at the end */
};

static struct token next_token(const char **cursor)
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
	return (struct token){at, length};
}

static bool token_is(struct token token, const char *text)
{
	return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

enum reach {
	REACH_NONE,
	REACH_SOME_FUNCTIONS,
	REACH_ALL_FUNCTIONS,
};

static enum reach reach_of_pattern(struct token pattern)
{
	if (pattern.length >= 2 && *pattern.text == '"')
		pattern = (struct token){pattern.text + 1, pattern.length - 2};
	if (token_is(pattern, ".text.*") || token_is(pattern, ".text*"))
		return REACH_ALL_FUNCTIONS;
	return text_after(pattern.text, ".text") && memchr(pattern.text, '*', pattern.length)
		       ? REACH_SOME_FUNCTIONS
		       : REACH_NONE;
}

/* Reads on to the parenthesis that closes `HEAD(`. Patterns for particular files do not count. */
static enum reach read_statement(struct token head, const char **cursor)
{
	enum reach reach = REACH_NONE;
	bool any_file = token_is(head, "*");
	for (size_t depth = 1; depth;) {
		struct token token = next_token(cursor);
		if (!token.length)
			break;
		depth += token_is(token, "(");
		depth -= token_is(token, ")");
		any_file |= token_is(head, "KEEP") && token_is(token, "*");
		if (any_file && reach_of_pattern(token) > reach)
			reach = reach_of_pattern(token);
	}
	return reach;
}

struct script_outline script_outline_of(const char *text)
{
	struct script_outline outline = {0};
	const char *cursor = text, *first_wildcard = NULL;
	struct token previous = {text, 0};
	for (struct token token; (token = next_token(&cursor)).length; previous = token) {
		outline.only_inserts |= token_is(token, "INSERT");
		if (token_is(token, "{"))
			first_wildcard = NULL;
		enum reach reach =
			token_is(token, "(") ? read_statement(previous, &cursor) : REACH_NONE;
		if (reach != REACH_NONE && !first_wildcard)
			first_wildcard = previous.text;
		if (reach == REACH_ALL_FUNCTIONS && !outline.has_place) {
			outline.has_place = true;
			outline.place = first_wildcard - text;
		}
	}
	return outline;
}
