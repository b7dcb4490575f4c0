#include "trace/plausible_name.h"

#include "names/symbol.h"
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
	return (!is_digit(*text) || text_after(text, "0x")) &&
	       (*text == '.' || !text_ends_with(text, ".")) && has_only(text, ".@/-%!");
}

/* Go's compiler names these after a type, in which anything may stand. */
static bool is_made_by_go(const char *text)
{
	return text_after(text, "type..") || text_after(text, "type:.") ||
	       text_after(text, "go.") || (text_after(text, "go:") && text[3] && text[3] != ' ');
}

/* Outside its brackets, a name from source code has no comma, and few spaces: after its return
 * type. */
static bool is_written_as_in_source(const char *text)
{
	enum {
		MOST_SPACES = 5
	};
	if (strstr(text, "operator") && name_looks_demangled(text))
		return true;
	size_t depth = 0, angles = 0, spaces = 0;
	bool is_qualified = false;
	for (const char *at = text; *at; at++) {
		/* Inside other brackets, angles may be comparisons or Go's `chan<-`. Rust has `->`.
		 */
		bool is_angle =
			!depth && (*at == '<' || (*at == '>' && (at == text || at[-1] != '-')));
		size_t *level = is_angle ? &angles : &depth;
		bool is_outside = !depth && !angles;
		if (strchr("([{", *at) || (is_angle && *at == '<')) {
			is_qualified |=
				is_outside && at > text &&
				(is_word_character(at[-1]) || (*at == '[' && strchr("+-", at[-1])));
			++*level;
		} else if (strchr(")]}", *at) || is_angle) {
			if ((*level)-- == 0)
				return false;
		} else if (is_outside) {
			if (!is_word_character(*at) && !strchr(":~*&./-+%#@ ", *at))
				return false;
			is_qualified |= text_after(at, "::") || text_after(at, ".(");
			spaces += *at == ' ';
		}
	}
	bool has_signature = strpbrk(text, "(<");
	return !depth && !angles && is_qualified && spaces <= (has_signature ? MOST_SPACES : 0) &&
	       !text_ends_with(text, ".");
}

bool name_is_plausible(const char *text)
{
	return is_printable(text) &&
	       (is_symbol(text) || is_made_by_go(text) || is_written_as_in_source(text));
}
