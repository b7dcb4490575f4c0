/* Standard error: everything that is not data. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include "base/error.h"

/* Prints "orderfile: " and one line, safely for a terminal. */
void say(const char *format, ...) PRINTF_LIKE(1);

/* Give it to the library to have its warnings printed. */
extern const struct warnings printed_warnings;

/* Shows what long work is at, on a terminal only. The next message or progress_end() erases it. */
void progress(const char *format, ...) PRINTF_LIKE(1);
void progress_end(void);

#endif
