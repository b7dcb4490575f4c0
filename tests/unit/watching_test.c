/* What a trace with details says about each function and each inlined copy. */
#include "profile/watching.h"

#include <stdio.h>

#include "support.h"

#define MAIN_RAN "symbol 0 0 function 0x100 64 whole - main\nfirst 0 0\n"
#define WATCHED "watched 0 inlined\n"

static struct code_symbol symbols[] = {
	{.name = "main", .address = 0x100, .size = 64},
	{.name = "other", .address = 0x200, .size = 64},
};

/* Each function, and after it its inlined copies. That at 0x120 is inside that at 0x110. */
static struct source_copy copies[] = {
	{.address = 0x100, .function = 0, .caller = NO_INDEX},
	{.address = 0x100, .function = 0, .caller = 0},
	{.address = 0x110, .function = 0, .caller = 0},
	{.address = 0x120, .function = 0, .caller = 2},
	{.address = 0x200, .function = 1, .caller = NO_INDEX},
	{.address = 0x210, .function = 1, .caller = 4},
};

static const struct {
	const char *recorded_id, *present_id;
	const char *records;
	const char *outcomes; /* by copy: Ran, Unknown, or - */
} cases[] = {
	{"aa", "aa", MAIN_RAN, "RRUU--"},
	{"aa", "aa", WATCHED MAIN_RAN, "RR----"},
	{"aa", "aa", WATCHED MAIN_RAN "inlined 0 0 0x110\n", "RRR---"},
	{"aa", "aa", WATCHED MAIN_RAN "inlined 0 0 0x120\n", "RRRR--"},
	{"aa", "aa", WATCHED "unwatched 0 0x120 1\nunwatched 0 0x210 1\n" MAIN_RAN, "RR-U--"},
	{"aa", "aa", "watched 0 some-entries,inlined\nunwatched 0 0x200 1\n" MAIN_RAN, "RR--UU"},
	/* A second run, which did not look. */
	{"aa", "aa", WATCHED MAIN_RAN "inlined 0 0 0x110\nrun b order none none 1\nfirst 0 0\n",
	 "RRRU--"},
	/* Another build. */
	{"aa", "bb", WATCHED MAIN_RAN "inlined 0 0 0x110\n", "RRUU--"},
	{"aa", "bb", "watched 0 some-entries\nunwatched 0 0x900 1\n" MAIN_RAN, "RRUUUU"},
	/* With no build id, the functions that ran must be in their places. */
	{"-", NULL, WATCHED MAIN_RAN "inlined 0 0 0x110\n", "RRR---"},
	{"-", NULL,
	 WATCHED "symbol 0 0 function 0x100 80 whole - main\nfirst 0 0\ninlined 0 0 0x110\n",
	 "RRUU--"},
};

static const char *trace_with(const char *build_id, const char *records)
{
	size_t count = 2;
	for (const char *at = records; *at; at++)
		count += *at == '\n';
	char text[500];
	snprintf(text, sizeof text,
		 "orderfile-trace 2 completed\nrun a order,details none none 1\n"
		 "module 0 app %s -\n%send %zu\n",
		 build_id, records, count);
	return file_with_text(text);
}

static void a_copy_did_not_run_only_if_every_run_would_have_noticed(void **state)
{
	(void)state;
	const struct source_functions sources = {
		.copies = {.items = copies, .count = COUNT_OF(copies)}};
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO(binary) struct binary *binary = binary_of(symbols, COUNT_OF(symbols));
		binary->build_id = cases[i].present_id;
		const char *path = trace_with(cases[i].recorded_id, cases[i].records);
		struct trace_request request = {.paths = &path, .path_count = 1};
		SCOPED(profile) struct profile profile = {0};
		assert_ok(profile_read(&profile, &request, NULL, &test_error));
		SCOPED(module_profile) struct module_profile view = {0};
		struct module_choice choice = {.binary = binary, .modules = (bool[]){true}};
		assert_ok(module_profile_init(&view, &profile, &choice, &test_error));

		AUTO_FREE uint8_t *outcomes = NULL;
		assert_ok(outcomes_of_copies(&view, &profile, &sources, &outcomes, &test_error));
		char letters[COUNT_OF(copies) + 1] = "";
		for (size_t copy = 0; copy < COUNT_OF(copies); copy++)
			letters[copy] = "-UR"[outcomes[copy]];
		assert_string_equal(letters, cases[i].outcomes);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_copy_did_not_run_only_if_every_run_would_have_noticed),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
