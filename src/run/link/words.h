/*
 * The words of a command, as a tree. An argument such as `@FILE` or `-Wl,a,b` holds further words,
 * which may hold more. A change to one word rewrites only what holds it, and there only that word.
 */
#ifndef RUN_LINK_WORDS_H
#define RUN_LINK_WORDS_H

#include "base/arena.h"
#include "base/text.h"

#define RESPONSE_FILE_LIMIT 2000 /* for one command, as in gcc */

enum word_form {
	WORD_PLAIN,
	WORD_XLINKER,	    /* it sends the next word to the linker */
	WORD_LIST,	    /* `-Wl,a,b` or `--for-linker=a` */
	WORD_RESPONSE_FILE, /* one that can be read; any other `@FILE` is a plain word */
};

struct word {
	const char *text;
	enum word_form form;
	bool is_for_linker;
	uint32_t holder; /* the word that it is in; NO_INDEX for an argument */
	/* In the holder's text: where the last word ended, and where this one starts and ends. */
	const char *gap, *start, *end;
};

/* Each is followed by those that it holds. */
typedef ARRAY(struct word) word_array;

/* Reads @arguments, which end with NULL. Those up to the one at @program hold nothing. */
enum of_status words_read(const char *const *arguments, size_t program, bool runs_linker,
			  struct arena *arena, word_array *words, struct of_error *err);

struct word_edit {
	uint32_t word;
	const char *text; /* for a word in a list, it must have no comma */
};

typedef ARRAY(struct word_edit) word_edit_array;

/*
 * Sets @texts, zeroed and by word, to the new text of each word that @edits change. Copies of
 * response files go into @directory.
 */
enum of_status words_edit(const word_array *words, const word_edit_array *edits,
			  const char *directory, struct arena *arena, const char **texts,
			  struct of_error *err);

#endif
