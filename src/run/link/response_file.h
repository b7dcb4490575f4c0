/* `@FILE` arguments, in the syntax that gcc, clang and the linkers share. */
#ifndef RUN_LINK_RESPONSE_FILE_H
#define RUN_LINK_RESPONSE_FILE_H

#include "base/arena.h"
#include "base/text.h"

#define RESPONSE_FILE_LIMIT 2000 /* for one command, as in gcc */

struct expansion {
	struct arena *arena; /* holds the words */
	unsigned files_read;
};

/*
 * Adds @argument to @words or, if it is `@FILE`, the words of that file and of those it names. One
 * that names no readable file is an ordinary word.
 */
enum of_status response_file_expand(struct expansion *expansion, const char *argument,
				    text_array *words, struct of_error *err);

/* Adds the words of @text. */
enum of_status response_file_split(const char *text, struct arena *arena, text_array *words,
				   struct of_error *err);

void response_file_print_word(FILE *file, const char *word);

#endif
