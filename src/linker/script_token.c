#include "linker/script_token.h"

#include "base/text.h"

#define SPACES " \t\r\n\f\v"

struct script_text script_token_at(const char *text)
{
	if (*text == '"') {
		const char *end = strchrnul(text + 1, '"');
		return (struct script_text){text, end - text + (*end != '\0')};
	}
	size_t length = strcspn(text, SPACES "(){};,\"");
	return (struct script_text){text, length + (!length && *text)};
}

struct script_text script_next_token(const char **cursor)
{
	const char *at = *cursor + strspn(*cursor, SPACES);
	while (text_after(at, "/*") || *at == '#') {
		const char *closing = *at == '#' ? "\n" : "*/",
			   *end = strstr(at + 1 + (*at == '/'), closing);
		at = end ? end + strlen(closing) : at + strlen(at);
		at += strspn(at, SPACES);
	}
	struct script_text token = script_token_at(at);
	*cursor = at + token.length;
	return token;
}

bool script_text_is(struct script_text text, const char *word)
{
	return text.length == strlen(word) && memcmp(text.start, word, text.length) == 0;
}

struct script_text script_unquoted(struct script_text token)
{
	if (token.length < 2 || *token.start != '"' || token.start[token.length - 1] != '"')
		return token;
	return (struct script_text){token.start + 1, token.length - 2};
}
