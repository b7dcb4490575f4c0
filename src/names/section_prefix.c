#include "names/section_prefix.h"

#include "base/text.h"

/* What follows such a word at the start of @name, or NULL. */
static const char *skip_word(const char *name)
{
	static const char *const words[] = {"startup", "hot",	"unlikely",
					    "exit",    "split", "unknown"};
	for (size_t i = 0; i < COUNT_OF(words); i++) {
		const char *rest = name[0] == words[i][0] ? text_after(name, words[i]) : NULL;
		if (rest)
			return rest;
	}
	return NULL;
}

const char *section_prefix_skip(const char *name)
{
	const char *rest = skip_word(name);
	return rest && rest[0] == '.' && rest[1] ? rest + 1 : NULL;
}

bool section_prefix_is_all(const char *name)
{
	const char *rest = skip_word(name);
	return rest && (!*rest || text_equals(rest, "."));
}

bool section_is_catch_all(const char *text)
{
	const char *rest = text_after(text, ".text");
	if (!rest)
		return text_equals(text, "*");
	if (*rest == '.') {
		const char *after_word = skip_word(rest + 1);
		rest = after_word ? after_word : rest;
	}
	return text_equals(rest, "*") || text_equals(rest, ".*") ||
	       text_equals(rest, ".*_unlikely") || text_equals(rest, ".sorted.*");
}
