#include "support.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/text.h"

struct of_error test_error;

void check_status(enum of_status actual, enum of_status expected, const char *text,
		  const char *file, int line)
{
	if (actual == expected && (actual == OF_OK || strstr(test_error.message, text)))
		return;
	fprintf(stderr, "%s:%d: expected status %d \"%s\", got %d \"%s\"\n", file, line, expected,
		text, actual, actual == OF_OK ? "" : test_error.message);
	_fail(file, line);
}

struct input *input_of(const char *text)
{
	struct input *input = NULL;
	assert_ok(input_from_memory("input", text, strlen(text), &input, &test_error));
	return input;
}

struct binary *binary_of(struct code_symbol *symbols, size_t count)
{
	struct binary *binary = NULL;
	assert_ok(binary_create("app", &binary, &test_error));
	assert_ok(binary_build(binary, &(code_symbol_array){symbols, count, count}, &test_error));
	return binary;
}

const char *file_with(const void *bytes, size_t length)
{
	static struct arena paths;
	int descriptor = memfd_create("test", MFD_CLOEXEC);
	assert_true(descriptor >= 0);
	assert_int_equal(write(descriptor, bytes, length), length);
	const char *path = NULL;
	assert_ok(arena_format(&paths, &path, &test_error, "/proc/self/fd/%d", descriptor));
	return path;
}

const char *file_with_text(const char *text)
{
	return file_with(text, strlen(text));
}
