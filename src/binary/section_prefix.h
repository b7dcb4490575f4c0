/* The words that compilers put between `.text.` and a name: `hot`, `startup` and the like. */
#ifndef BINARY_SECTION_PREFIX_H
#define BINARY_SECTION_PREFIX_H

#include <stdbool.h>

/* What follows such a word at the start of @name, or NULL. */
const char *section_prefix_skip_word(const char *name);
/* What follows the word and its dot; NULL if there is no word, or nothing follows. */
const char *section_prefix_skip(const char *name);
/* Whether `.text.` and @name make a section that holds many functions, as `.text.startup` does. */
bool section_prefix_is_all(const char *name);

#endif
