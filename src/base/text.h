/* Small operations on strings. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"

/* A string that grows. After any append, `items` ends in a NUL that `count` leaves out. */
typedef ARRAY(char) text_buffer;

enum of_status text_append(text_buffer *buffer, const void *bytes, size_t length,
			   struct of_error *err);
enum of_status text_append_string(text_buffer *buffer, const char *text, struct of_error *err);

static inline bool text_equals(const char *a, const char *b)
{
	return a == b || (a && b && strcmp(a, b) == 0);
}

/* What follows @prefix in @text, or NULL if @text does not start with it. */
static inline const char *text_after(const char *text, const char *prefix)
{
	/* Most texts differ at once, and passes over all of a binary's names feel the call. */
	if (*prefix && *text != *prefix)
		return NULL;
	size_t length = strlen(prefix);
	return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

/* For messages: "%zu function%s". */
static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

/* For ARRAY_SORT() of a text_array, in byte order. */
int compare_texts(const void *a, const void *b);
bool text_ends_with(const char *text, const char *suffix);
/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

/*
 * Read digits at *@cursor and move past them. They take no sign, space or "0x", and return false,
 * with *@cursor unmoved, if there is no digit or the number overflows.
 */
bool scan_decimal(const char **cursor, uint64_t *out);
bool scan_hex(const char **cursor, uint64_t *out);

/* Writes two lower-case digits for each byte, and a NUL. */
void format_hex(const void *bytes, size_t count, char *out);

/* The length of the well-formed UTF-8 character at @text, or 0 if there is none. */
size_t utf8_length(const char *text);

/* The length of the character at @text, or 0 if a terminal could take it for a command. */
size_t printable_length(const char *text);

/* Prints users' text for a terminal: control characters and stray bytes become \xNN. */
void print_safely(FILE *file, const char *text);

#endif
