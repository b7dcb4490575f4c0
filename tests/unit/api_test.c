#include "support.h"

#include <string.h>

#include "orderfile/orderfile.h"

static const char *sample_trace(void)
{
	return file_with_text("orderfile-trace 1 completed\n"
			      "run app order,complete none none 1\n"
			      "module 0 /bin/app - -\n"
			      "symbol 0 0 function 0x2000 8 whole - main\n"
			      "first 0 0\n"
			      "symbol 1 0 function 0x1000 8 whole - parse\n"
			      "first 0 1\n"
			      "end 6\n");
}

static void one_trace_gives_first_call_order(void **state)
{
	(void)state;
	const char *trace = sample_trace();
	struct of_order *order = NULL;

	assert_ok(of_order_from_traces(&trace, 1, NULL, &order, &test_error));

	assert_int_equal(of_order_count(order), 2);
	assert_string_equal(of_order_name(order, 0), "main");
	assert_string_equal(of_order_name(order, 1), "parse");
	assert_null(of_order_name(order, 2));
	assert_fails(of_order_write(order, "mold", "/dev/null", &test_error), OF_E_USAGE, "mold");
	assert_fails(of_order_write(order, NULL, "/dev/full", &test_error), OF_E_SYSTEM,
		     "No space");
	of_order_free(order);
}

static void failure_leaves_the_result_untouched_and_needs_no_error(void **state)
{
	(void)state;
	const char *trace = sample_trace(), *absent = "/absent.trace";
	struct of_order_options options = {.size = sizeof options, .algorithm = "best"};
	struct of_order *order = NULL;

	assert_int_equal(of_order_from_traces(&absent, 1, NULL, &order, NULL), OF_E_SYSTEM);
	assert_int_equal(of_order_from_traces(&trace, 0, NULL, &order, NULL), OF_E_USAGE);
	assert_fails(of_order_from_traces(&trace, 1, &options, &order, &test_error), OF_E_USAGE,
		     "best");
	assert_null(order);
}

static void options_of_a_later_release_work_unless_a_new_member_is_set(void **state)
{
	(void)state;
	const char *trace = sample_trace();
	struct {
		struct of_order_options known;
		size_t added;
	} options = {.known.size = sizeof options};
	struct of_order *order = NULL;

	assert_ok(of_order_from_traces(&trace, 1, &options.known, &order, &test_error));
	of_order_free(order);
	options.added = 1;
	assert_fails(of_order_from_traces(&trace, 1, &options.known, &order, &test_error),
		     OF_E_USAGE, "newer library");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_trace_gives_first_call_order),
		cmocka_unit_test(failure_leaves_the_result_untouched_and_needs_no_error),
		cmocka_unit_test(options_of_a_later_release_work_unless_a_new_member_is_set),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
