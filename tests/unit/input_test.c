#include "support.h"

#include <string.h>

static const char *next_line(struct input *input)
{
	char *line = NULL;
	assert_ok(input_line(input, &line, &test_error));
	return line;
}

static void lines_lose_their_ending_and_byte_order_mark(void **state)
{
	(void)state;
	AUTO(input) struct input *input = input_of("\xef\xbb\xbfone\r\n\ntwo\n");

	assert_string_equal(next_line(input), "one");
	assert_string_equal(next_line(input), "");
	assert_string_equal(next_line(input), "two");
	assert_false(input->line_was_cut);
	assert_null(next_line(input));
}

static void last_line_without_newline_is_marked_as_cut(void **state)
{
	(void)state;
	AUTO(input) struct input *input = input_of("one\ntw");

	next_line(input);
	assert_string_equal(next_line(input), "tw");
	assert_true(input->line_was_cut);
	assert_null(next_line(input));
}

static void utf16_is_refused_by_name(void **state)
{
	(void)state;
	AUTO(input) struct input *input = NULL;
	assert_ok(input_from_memory("a.order", "\xff\xfem\0\n\0", 6, &input, &test_error));
	char *line;

	assert_fails(input_line(input, &line, &test_error), OF_E_INPUT, "a.order:1: a NUL byte");
}

static void lines_that_end_in_cr_alone_are_not_taken_for_one(void **state)
{
	(void)state;
	AUTO(input) struct input *input = input_of("one\rtwo\r");
	char *line;

	assert_fails(input_line(input, &line, &test_error), OF_E_INPUT, "CR alone");
}

static void line_at_the_limit_is_read_and_one_past_it_is_refused(void **state)
{
	(void)state;
	size_t size = 2 * INPUT_LINE_LIMIT + 2;
	AUTO_FREE char *text = memory_zeroed(size, 1);
	memset(text, 'x', size);
	text[INPUT_LINE_LIMIT] = '\n';
	AUTO(input) struct input *input = NULL;
	assert_ok(input_open(file_with(text, size), &input, &test_error));
	char *line;

	assert_int_equal(strlen(next_line(input)), INPUT_LINE_LIMIT);
	assert_fails(input_line(input, &line, &test_error), OF_E_LIMIT, ":2: the line is longer");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lines_lose_their_ending_and_byte_order_mark),
		cmocka_unit_test(last_line_without_newline_is_marked_as_cut),
		cmocka_unit_test(utf16_is_refused_by_name),
		cmocka_unit_test(lines_that_end_in_cr_alone_are_not_taken_for_one),
		cmocka_unit_test(line_at_the_limit_is_read_and_one_past_it_is_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
