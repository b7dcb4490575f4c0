#include "run/link/response_file.h"

#include <ctype.h>

#include "base/input.h"

const char *response_file_skip_blanks(const char *text)
{
	for (text = skip_byte_order_mark(text);; text++)
		if (!isspace((unsigned char)*text) && !text_after(text, "\\\n"))
			return text;
}

const char *response_file_unquote(const char *text, char *word)
{
	for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
		if (*text == '\\') {
			if (text[1] && *++text != '\n')
				*word++ = *text;
		} else if (*text == quote) {
			quote = 0;
		} else if (!quote && (*text == '"' || *text == '\'')) {
			quote = *text;
		} else {
			*word++ = *text;
		}
	}
	*word = '\0';
	return text;
}

enum of_status response_file_split(const char *text, struct arena *arena, text_array *words,
				   struct of_error *err)
{
	char *space;
	TRY(ARENA_ALLOCATE(arena, space, strlen(text) + 1, err));
	while (*(text = response_file_skip_blanks(text))) {
		text = response_file_unquote(text, space);
		TRY(ARRAY_PUSH(*words, space, err));
		space += strlen(space) + 1;
	}
	return OF_OK;
}

enum of_status response_file_quote(text_buffer *text, const char *word, struct of_error *err)
{
	TRY(text_append_string(text, "\"", err));
	for (; *word; word++) {
		TRY(text_append(text, "\\", *word == '"' || *word == '\\', err));
		TRY(text_append(text, word, 1, err));
	}
	return text_append_string(text, "\"", err);
}
