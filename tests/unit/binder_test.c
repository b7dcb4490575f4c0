#include "binder/binder.h"

#include "support.h"

static void modules_are_alike_by_build_path_name_or_stem(void **state)
{
	(void)state;
	static const struct {
		struct module one, other;
		unsigned likeness;
	} table[] = {
		{{.path = "/a/app", .build_id = "ab"},
		 {.path = "/b/x", .build_id = "ab"},
		 ALIKE_IN_BUILD},
		{{.path = "/a/app", .build_id = "ab"},
		 {.path = "/a/app", .build_id = "cd"},
		 ALIKE_IN_PATH},
		{{.path = "/one/bin/app"}, {.path = "/two/bin/app"}, ALIKE_IN_NAME + 1},
		{{.path = "/sbin/app"}, {.path = "/bin/app"}, ALIKE_IN_NAME},
		{{.path = "/libz.so.1.2"}, {.path = "/libz.so.1.3"}, ALIKE_IN_STEM},
		{{.path = "/app"}, {.path = "/app-2.1"}, ALIKE_IN_STEM},
		{{.path = "/tool-client"}, {.path = "/tool-server"}, ALIKE_IN_NOTHING},
	};
	for (size_t i = 0; i < COUNT_OF(table); i++) {
		assert_int_equal(module_likeness(&table[i].one, &table[i].other),
				 table[i].likeness);
		assert_int_equal(module_likeness(&table[i].other, &table[i].one),
				 table[i].likeness);
	}
}

enum trust {
	REFUSED,
	ASSUMED,
	PROVEN
};

static void build_is_trusted_as_far_as_its_evidence_goes(void **state)
{
	(void)state;
	static const struct {
		struct build build;
		enum trust trust;
	} table[] = {
		{{.has_same_id = true, .disagreed = 9}, PROVEN},
		{{.has_other_id = true, .is_named = true, .agreed = 9}, REFUSED},
		{{.evidence = EVIDENCE_PATH, .is_named = true}, ASSUMED},
		{{.evidence = EVIDENCE_PATH}, REFUSED},
		{{.evidence = EVIDENCE_NAMES, .is_named = true, .agreed = 9}, PROVEN},
		{{.evidence = EVIDENCE_NAMES, .is_named = true, .agreed = 9, .disagreed = 1},
		 REFUSED},
		{{.evidence = EVIDENCE_NAMES, .agreed = 9}, REFUSED},
		{{.evidence = EVIDENCE_STARTS, .agreed = 9}, PROVEN},
		{{.evidence = EVIDENCE_STARTS, .agreed = 5, .disagreed = 5}, ASSUMED},
		{{.evidence = EVIDENCE_STARTS, .agreed = 4, .disagreed = 5}, REFUSED},
	};
	AUTO(binary) struct binary *binary = NULL;
	assert_ok(binary_create("app", &binary, &test_error));
	for (size_t i = 0; i < COUNT_OF(table); i++) {
		struct binding binding = {.builds = {table[i].build}};
		binding.builds[0].binary = binary;
		const struct build *trusted = binding_trusted(&binding);
		enum trust trust = !trusted ? REFUSED : build_is_proven(trusted) ? PROVEN : ASSUMED;
		if (trust != table[i].trust)
			fail_msg("row %zu: trust is %d", i, trust);
	}
}

static void proven_build_wins_over_an_assumed_one(void **state)
{
	(void)state;
	AUTO(binary) struct binary *binary = NULL;
	assert_ok(binary_create("app", &binary, &test_error));
	struct binding binding = {.builds = {{.binary = binary, .is_named = true},
					     {.binary = binary, .has_same_id = true}}};

	assert_ptr_equal(binding_trusted(&binding), &binding.builds[1]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(modules_are_alike_by_build_path_name_or_stem),
		cmocka_unit_test(build_is_trusted_as_far_as_its_evidence_goes),
		cmocka_unit_test(proven_build_wins_over_an_assumed_one),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
