#include "trace/plausible_name.h"

#include "trace/scan.h"

static bool is_word_character(char character)
{
	char lower = character | 0x20;
	return (lower >= 'a' && lower <= 'z') || is_digit(character) || character == '_' ||
	       character == '$' || (unsigned char)character >= 0x80;
}

static bool is_printable(const char *text)
{
	for (size_t length; *text; text += length) {
		length = utf8_length(text);
		if (!length || (unsigned char)*text < ' ' || *text == 0x7f)
			return false;
	}
	return true;
}

static bool has_only(const char *text, const char *punctuation)
{
	for (; *text; text++)
		if (!is_word_character(*text) && !strchr(punctuation, *text))
			return false;
	return true;
}

static bool is_symbol(const char *text)
{
	if (!is_word_character(*text) && (*text != '.' || !is_word_character(text[1])))
		return false;
	/* This one holds the name of a source file. */
	if (strstr(text, "_GLOBAL__"))
		return has_only(text, ".+-");
	return (!is_digit(*text) || text_after(text, "0x")) && !text_ends_with(text, ".") &&
	       has_only(text, ".@/-");
}

/* Outside its brackets, a demangled name has no comma, and few spaces: after its return type. */
static bool is_demangled(const char *text)
{
	enum {
		MOST_SPACES = 5
	};
	if (strstr(text, "operator"))
		return strstr(text, "::operator") || text_ends_with(text, ")");
	size_t depth = 0, parentheses = 0, spaces = 0;
	bool is_qualified = false;
	for (const char *at = text; *at; at++) {
		parentheses += (*at == '(') - (*at == ')');
		/* In parentheses, these may be comparisons. */
		if (parentheses && (*at == '<' || *at == '>'))
			continue;
		if (strchr("(<[{", *at)) {
			is_qualified |= depth == 0 && at > text && is_word_character(at[-1]);
			depth++;
		} else if (strchr(")>]}", *at)) {
			if (depth-- == 0)
				return false;
		} else if (depth == 0) {
			if (!is_word_character(*at) && !strchr(":~*&./- ", *at))
				return false;
			is_qualified |= text_after(at, "::") || text_after(at, ".(");
			spaces += *at == ' ';
		}
	}
	bool has_signature = strpbrk(text, "(<");
	return depth == 0 && is_qualified && spaces <= (has_signature ? MOST_SPACES : 0) &&
	       !text_ends_with(text, ".");
}

bool name_is_plausible(const char *text)
{
	return is_printable(text) && (is_symbol(text) || is_demangled(text));
}
