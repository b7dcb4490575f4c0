#include "binary/listing_line.h"

#include <ctype.h>

#include "base/text.h"

#define BLANKS " \t"

enum {
	SHORTEST_PADDED_NUMBER = 8
};

enum sysv_field {
	SYSV_NAME,
	SYSV_VALUE,
	SYSV_CLASS,
	SYSV_TYPE,
	SYSV_SIZE,
	SYSV_LINE,
	SYSV_SECTION,
	SYSV_FIELD_COUNT
};

static bool is_class_letter(char letter)
{
	return isalpha((unsigned char)letter) || letter == '?' || letter == '-';
}

static bool is_undefined(char letter)
{
	return letter == 'U' || letter == 'w' || letter == 'v';
}

static bool is_hex(const char *text, uint64_t *number)
{
	return scan_hex(&text, number) && !*text;
}

static enum listing_line_kind kind_of(const struct listed_symbol *symbol)
{
	return is_undefined(symbol->letter) || !*symbol->name ? LISTING_NOTHING : LISTING_SYMBOL;
}

/* `nm -l` puts the source position after a tab. */
static char *without_position(char *name)
{
	name[strcspn(name, "\t")] = '\0';
	return text_trim(name);
}

/* The padding tells a number from a name such as `add`, and from a class such as `b`. */
static bool scan_padded(char **cursor, uint64_t *number)
{
	const char *end = *cursor;
	uint64_t value;
	if (!scan_hex(&end, &value) || end - *cursor < SHORTEST_PADDED_NUMBER ||
	    !isblank((unsigned char)*end))
		return false;
	*number = value;
	*cursor += end - *cursor + strspn(end, BLANKS);
	return true;
}

static bool starts_with_class(const char *text)
{
	return is_class_letter(text[0]) && (!text[1] || isblank((unsigned char)text[1]));
}

/* What follows the class in POSIX style. No name has that form. */
static bool is_two_numbers(const char *text)
{
	uint64_t number;
	text += strspn(text, BLANKS);
	return scan_hex(&text, &number) && *text && is_hex(text + strspn(text, BLANKS), &number);
}

/* ADDRESS [SIZE] CLASS NAME */
static bool parse_bsd(char *line, struct listed_symbol *symbol)
{
	*symbol = (struct listed_symbol){0};
	if (!scan_padded(&line, &symbol->address))
		return false;
	scan_padded(&line, &symbol->size);
	if (!starts_with_class(line) || is_two_numbers(line + 1))
		return false;
	symbol->letter = line[0];
	symbol->name = without_position(text_trim(line + 1));
	return true;
}

struct word {
	char *start;
	size_t length;
};

static struct word word_before(char *line, char *end)
{
	while (end > line && isblank((unsigned char)end[-1]))
		end--;
	char *start = end;
	while (start > line && !isblank((unsigned char)start[-1]))
		start--;
	return (struct word){start, end - start};
}

static bool word_is_hex(struct word word, uint64_t *number)
{
	const char *end = word.start;
	return word.length && scan_hex(&end, number) && end == word.start + word.length;
}

/* NAME CLASS [ADDRESS [SIZE]], read from the right because a demangled name has spaces. */
static bool parse_posix(char *line, struct listed_symbol *symbol)
{
	struct word words[3];
	for (size_t i = 0; i < COUNT_OF(words); i++)
		words[i] = word_before(line, i ? words[i - 1].start : line + strlen(line));
	for (size_t numbers = COUNT_OF(words); numbers-- > 0;) {
		struct word class = words[numbers];
		*symbol = (struct listed_symbol){.letter = *class.start};
		if (class.length != 1 || class.start == line || !is_class_letter(symbol->letter))
			continue;
		if (numbers ? !word_is_hex(words[numbers - 1], &symbol->address)
			    : !is_undefined(symbol->letter))
			continue;
		if (numbers == 2 && !word_is_hex(words[0], &symbol->size))
			continue;
		*class.start = '\0';
		symbol->name = text_trim(line);
		return true;
	}
	return false;
}

static enum listed_type sysv_type(const char *word)
{
	if (text_equals(word, "OBJECT") || text_equals(word, "TLS") ||
	    text_equals(word, "SECTION") || text_equals(word, "FILE"))
		return LISTED_DATA;
	if (text_equals(word, "NOTYPE"))
		return LISTED_UNTYPED;
	return text_equals(word, "FUNC") ? LISTED_FUNCTION : LISTED_BY_LETTER;
}

/* Seven fields, split from the right because of `operator|`. */
static bool parse_sysv(char *line, struct listed_symbol *symbol)
{
	char *fields[SYSV_FIELD_COUNT] = {line};
	size_t length = strlen(line);
	for (size_t i = SYSV_FIELD_COUNT - 1; i > SYSV_NAME; i--) {
		char *bar = memrchr(line, '|', length);
		if (!bar)
			return false;
		fields[i] = bar + 1;
		length = bar - line;
	}
	for (size_t i = SYSV_VALUE; i < SYSV_FIELD_COUNT; i++)
		fields[i][-1] = '\0';
	for (size_t i = 0; i < SYSV_FIELD_COUNT; i++)
		fields[i] = text_trim(fields[i]);
	*symbol = (struct listed_symbol){.name = fields[SYSV_NAME],
					 .letter = *fields[SYSV_CLASS],
					 .type = sysv_type(fields[SYSV_TYPE])};
	return is_class_letter(symbol->letter) &&
	       (is_undefined(symbol->letter) || is_hex(fields[SYSV_VALUE], &symbol->address)) &&
	       (!*fields[SYSV_SIZE] || is_hex(fields[SYSV_SIZE], &symbol->size));
}

static bool is_sysv_caption(const char *line)
{
	return text_after(line, "Name ") && strstr(line, " Value ") &&
	       text_ends_with(line, " Section");
}

enum listing_line_kind listing_line_parse(char *line, struct listed_symbol *symbol)
{
	line = text_trim(line);
	if (!*line || *line == '#' || is_sysv_caption(line))
		return LISTING_NOTHING;
	if (text_ends_with(line, ":"))
		return LISTING_FILE_NAME;
	if (parse_bsd(line, symbol) || parse_sysv(line, symbol) || parse_posix(line, symbol))
		return kind_of(symbol);
	if (starts_with_class(line) && is_undefined(*line))
		return LISTING_NOTHING;
	/* In POSIX style, `nm -l` puts its tab after the numbers. */
	return parse_posix(without_position(line), symbol) ? kind_of(symbol) : LISTING_UNREADABLE;
}
