/*
 * Linked into a copy of the program with --wrap. It fails the allocation whose number is in
 * FAIL_ALLOCATION, and says so on standard error, so that a test can try every one in turn.
 */
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool fails_now(void)
{
	static long made;
	const char *chosen = getenv("FAIL_ALLOCATION");
	if (!chosen || ++made != strtol(chosen, NULL, 10))
		return false;
	fputs("failing an allocation\n", stderr);
	errno = ENOMEM;
	return true;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are declarations */
#define WRAP(type, name, parameters, arguments, failure)                                           \
	type __real_##name parameters;                                                             \
	type __wrap_##name parameters;                                                             \
	type __wrap_##name parameters                                                              \
	{                                                                                          \
		return fails_now() ? failure : __real_##name arguments;                            \
	}
/* NOLINTEND(bugprone-macro-parentheses) */

WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t count, size_t size), (count, size), NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), NULL)
WRAP(char *, strdup, (const char *text), (text), NULL)
WRAP(char *, strndup, (const char *text, size_t length), (text, length), NULL)
WRAP(int, vasprintf, (char **out, const char *format, va_list list), (out, format, list), -1)
