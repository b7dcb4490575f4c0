#include "support.h"

#include "order/order_dir.h"

static void build_systems_additions_are_no_part_of_a_name(void **state)
{
	(void)state;
	static const char *const pairs[][2] = {
		{"app", "app"},
		{"/b/libz.so.1.2.13", "/b/libz.so"},
		{"libglib-2.0.so.0.7400.6", "libglib-2.0.so"},
		{"libdb-5.3.so", "libdb-5.3.so"},
		{"libz.so.1.debug", "libz.so.1.debug"},
		{"python3.11", "python3.11"},
		{"src/.libs/libjq.so.1.0.4", "src/libjq.so"},
		{".libs/lt-jq", "jq"},
		{"/b/.libs/4711-lt-jq", "/b/jq"},
		{"bin/lt-proc", "bin/lt-proc"},
		{"my.libs/lt-proc", "my.libs/lt-proc"},
		{"release/deps/rg-0123456789abcdef", "release/rg"},
		{"release/deps/libx-0123456789abcdef.so", "release/libx.so"},
		{"release/examples/demo-0123456789abcdef", "release/examples/demo"},
		{"bin/rg-0123456789abcdef", "bin/rg-0123456789abcdef"},
		{"deps/rg-0123456789abcdef0", "deps/rg-0123456789abcdef0"},
	};
	SCOPED(arena) struct arena arena = {0};
	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		const char *plain;
		assert_ok(order_dir_plain_path(pairs[i][0], &arena, &plain, &test_error));
		assert_string_equal(plain, pairs[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(build_systems_additions_are_no_part_of_a_name),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
