/* The words that compilers put between `.text.` and a name: `hot`, `startup` and the like. */
#ifndef NAMES_SECTION_PREFIX_H
#define NAMES_SECTION_PREFIX_H

#include <stdbool.h>

/* What follows such a word and its dot; NULL if @name has no such start, or nothing follows. */
const char *section_prefix_skip(const char *name);
/* Whether `.text.` and @name make a section that holds many functions, as `.text.startup` does. */
bool section_prefix_is_all(const char *name);
/* Whether @text is a pattern of a linker's default script, such as `.text.hot.*` or `.text*`. */
bool section_is_catch_all(const char *text);

#endif
