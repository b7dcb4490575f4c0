/* The tokens of a linker script. */
#ifndef LINKER_SCRIPT_TOKEN_H
#define LINKER_SCRIPT_TOKEN_H

#include <stdbool.h>
#include <stddef.h>

/* A stretch of a script's text. */
struct script_text {
	const char *start;
	size_t length;
};

/*
 * The token that starts at @text: a word, a text in quotes, or one of `(){};,`. Its length is 0 at
 * the end.
 */
struct script_text script_token_at(const char *text);
/* Moves *@cursor past white space, comments and one token. */
struct script_text script_next_token(const char **cursor);

bool script_text_is(struct script_text text, const char *word);
/* It stays as it is unless it starts and ends with a quote. */
struct script_text script_unquoted(struct script_text token);

#endif
