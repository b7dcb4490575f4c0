#include "run/link/response_file.h"

#include <ctype.h>
#include <unistd.h>

#include "base/input.h"
#include "base/path.h"
#include "run/link/files.h"

/* Copies one word to @word, without its quoting, and returns what follows it. */
static const char *unquote(const char *at, char *word)
{
	for (char quote = 0; *at && (quote || !isspace((unsigned char)*at)); at++) {
		if (*at == '\\') {
			if (at[1])
				*word++ = *++at;
		} else if (*at == quote) {
			quote = 0;
		} else if (!quote && (*at == '"' || *at == '\'')) {
			quote = *at;
		} else {
			*word++ = *at;
		}
	}
	*word = '\0';
	return at;
}

enum of_status response_file_split(const char *text, struct arena *arena, text_array *words,
				   struct of_error *err)
{
	char *space;
	TRY(ARENA_ALLOCATE(arena, space, strlen(text) + 1, err));
	for (const char *at = skip_byte_order_mark(text); *at;) {
		if (isspace((unsigned char)*at)) {
			at++;
			continue;
		}
		at = unquote(at, space);
		TRY(ARRAY_PUSH(*words, space, err));
		space += strlen(space) + 1;
	}
	return OF_OK;
}

static bool names_response_file(const char *word)
{
	return word[0] == '@' && access(word + 1, R_OK) == 0 && !path_is_directory(word + 1);
}

/* Pushes the file's words on @pending, last one first. */
static enum of_status push_words_of(struct expansion *expansion, const char *path,
				    text_array *pending, struct of_error *err)
{
	if (++expansion->files_read > RESPONSE_FILE_LIMIT)
		return FAIL(
			err, OF_E_LIMIT,
			"%s: more than the limit of %d response files; check that none includes "
			"itself",
			path, RESPONSE_FILE_LIMIT);
	AUTO_FREE text_buffer text = {0};
	TRY(file_read_text(path, &text, err));
	AUTO_FREE text_array words = {0};
	TRY(response_file_split(text.items, expansion->arena, &words, err));
	while (words.count) {
		words.count--;
		TRY(ARRAY_PUSH(*pending, words.items[words.count], err));
	}
	return OF_OK;
}

enum of_status response_file_expand(struct expansion *expansion, const char *argument,
				    text_array *words, struct of_error *err)
{
	AUTO_FREE text_array pending = {0};
	TRY(ARRAY_PUSH(pending, argument, err));
	while (pending.count) {
		const char *word = pending.items[--pending.count];
		if (names_response_file(word))
			TRY(push_words_of(expansion, word + 1, &pending, err));
		else
			TRY(ARRAY_PUSH(*words, word, err));
	}
	return OF_OK;
}

void response_file_print_word(FILE *file, const char *word)
{
	fputc('"', file);
	for (; *word; word++) {
		if (*word == '"' || *word == '\\')
			fputc('\\', file);
		fputc(*word, file);
	}
	fputs("\"\n", file);
}
