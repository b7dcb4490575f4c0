#ifndef TRACE_PLAUSIBLE_NAME_H
#define TRACE_PLAUSIBLE_NAME_H

#include <stdbool.h>

/* Whether @text could name a function, mangled or not, and is not a sentence, a row or a path. */
bool name_is_plausible(const char *text);

#endif
