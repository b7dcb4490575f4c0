/* What every unit test includes. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/input.h"
#include "binary/builder.h"

/* Pass `&test_error` to the call. */
extern struct of_error test_error;

#define assert_ok(call) check_status(call, OF_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, text) check_status(call, status, text, __FILE__, __LINE__)

void check_status(enum of_status actual, enum of_status expected, const char *text,
		  const char *file, int line);

/* An input named "input" that reads @text. */
struct input *input_of(const char *text);

/* A binary named "app" with these symbols. The caller frees it. */
struct binary *binary_of(struct code_symbol *symbols, size_t count);

/* The path of a file with this content. It lasts until the program ends. */
const char *file_with(const void *bytes, size_t length);
const char *file_with_text(const char *text);

#endif
