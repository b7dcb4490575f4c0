/* `@FILE` arguments, in the syntax that gcc, clang and the linkers share. */
#ifndef RUN_LINK_RESPONSE_FILE_H
#define RUN_LINK_RESPONSE_FILE_H

#include "base/arena.h"
#include "base/text.h"

/* Moves past white space, continued lines and a byte-order mark. */
const char *response_file_skip_blanks(const char *text);

/*
 * Copies the word at @text to @word, without its quoting, and returns what follows it. Tools differ
 * on a backslash inside quotes, so a word is passed on as it was written, and not as this reads it.
 */
const char *response_file_unquote(const char *text, char *word);

/* Adds the words of @text. */
enum of_status response_file_split(const char *text, struct arena *arena, text_array *words,
				   struct of_error *err);

/* Appends @word in a quoting that all tools read alike. */
enum of_status response_file_quote(text_buffer *text, const char *word, struct of_error *err);

#endif
