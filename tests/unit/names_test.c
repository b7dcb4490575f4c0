#include "names/list.h"
#include "names/lookup/match.h"
#include "names/symbol.h"
#include "support.h"

#define MODULE_HASH "0123456789abcdef0123456789abcdef"
#define RUST_RUN(hash) "_ZN3app3run17h" hash "E"

static void assert_prefix(const char *text, size_t length, const char *expected)
{
	if (length != strlen(expected) || strncmp(text, expected, length) != 0)
		fail_msg("%s: expected \"%s\", got \"%.*s\"", text, expected, (int)length, text);
}

static void symbol_gives_its_stem_family_owner_and_role(void **state)
{
	(void)state;
	static const struct {
		const char *text, *stem, *family, *owner;
		enum name_role role;
	} table[] = {
		{"f", "f", "f", "", ROLE_BODY},
		{"f.isra.0.constprop.2", "f", "f", "", ROLE_BODY},
		{"f.llvm.123", "f", "f", "", ROLE_BODY},
		{"f.cfi", "f", "f", "", ROLE_BODY},
		{"f." MODULE_HASH ".cfi", "f", "f", "", ROLE_BODY},
		{"f$" MODULE_HASH, "f", "f", "", ROLE_BODY},
		{"_ZZ1fvEN3$_0clEv.cold", "_ZZ1fvEN3$_0clEv", "_ZZ1fvEN3$_0clEv.cold",
		 "_ZZ1fvEN3$_0clEv", ROLE_COLD_PART},
		{"f.cfi_jt", "f", "f.cfi_jt", "", ROLE_JUMP_SLOT},
		{"f.cold", "f", "f.cold", "f", ROLE_COLD_PART},
		{"f.part.0.cold.1", "f", "f.part.0.cold.1", "f.part.0", ROLE_COLD_PART},
		{"f.eh", "f", "f.eh", "f", ROLE_COLD_PART},
		{"f.__part.3", "f", "f.__part.3", "f", ROLE_BLOCK},
		{"f@@V2", "f", "f@@V2", "", ROLE_BODY},
		{"main.init.0", "main.init", "main.init.0", "", ROLE_BODY},
		{"f.isra", "f.isra", "f.isra", "", ROLE_BODY},
		{".cold", ".cold", ".cold", "", ROLE_BODY},
		{"__AArch64ADRPThunk_f", "__AArch64ADRPThunk_f", "__AArch64ADRPThunk_f", "",
		 ROLE_LINKER_STUB},
		{"", "", "", "", ROLE_BODY},
	};
	for (size_t i = 0; i < COUNT_OF(table); i++) {
		struct parsed_name name = name_parse(table[i].text);
		assert_prefix(name.text, name.stem_length, table[i].stem);
		assert_prefix(name.text, name.family_length, table[i].family);
		assert_prefix(name.text, name.owner_length, table[i].owner);
		assert_int_equal(name.role, table[i].role);
	}
}

static void bare_number_joins_the_family_only_under_full_lto(void **state)
{
	(void)state;
	assert_int_equal(name_parse_in("step.5", "ld-temp.o").family_length, strlen("step"));
	assert_int_equal(name_parse_in("step.5", "step.c").family_length, strlen("step.5"));
}

static void symbol_gives_its_language_and_thunk(void **state)
{
	(void)state;
	static const struct {
		const char *text;
		enum name_language language;
		const char *thunk_target;
	} table[] = {
		{"_Render", LANGUAGE_PLAIN, NULL},
		{"_ZN2ui4drawEv", LANGUAGE_CPP, NULL},
		{"_ZThn8_N2ui4drawEv", LANGUAGE_CPP, "N2ui4drawEv"},
		{"_ZTv0_n24_N2ui4drawEv", LANGUAGE_CPP, "N2ui4drawEv"},
		{"_ZTch0_h8_N2ui4copyEv", LANGUAGE_CPP, "N2ui4copyEv"},
		{"_ZTh", LANGUAGE_CPP, NULL},
		{RUST_RUN("0123456789abcdef") ".llvm.7", LANGUAGE_RUST, NULL},
		{"_RNvCs1234_3app3run", LANGUAGE_RUST, NULL},
	};
	for (size_t i = 0; i < COUNT_OF(table); i++) {
		struct parsed_name name = name_parse(table[i].text);
		assert_int_equal(name.language, table[i].language);
		assert_true(table[i].thunk_target
				    ? text_equals(name.thunk_target, table[i].thunk_target)
				    : !name.thunk_target);
	}
}

static struct binary *binary_with_names(const char *const *names)
{
	struct code_symbol symbols[4];
	size_t count = 0;
	for (; names[count]; count++)
		symbols[count] = (struct code_symbol){.name = names[count],
						      .address = 0x100 * (count + 1),
						      .size = 0x10,
						      .section_end = UINT64_MAX};
	return binary_of(symbols, count);
}

struct match_row {
	const char *wanted;
	const char *symbols[4]; /* the functions that are found come first */
	enum match_outcome outcome;
	enum match_rule rule;
	size_t found;
};

static void assert_matches(const struct match_row *row, const struct match_options *options)
{
	AUTO(binary) struct binary *binary = binary_with_names(row->symbols);
	AUTO(matcher) struct matcher *matcher = NULL;
	struct match match;
	assert_ok(matcher_create(binary, options, &matcher, &test_error));
	assert_ok(matcher_find_name(matcher, row->wanted, &match, &test_error));
	if (match.outcome != row->outcome || match.rule != row->rule || match.count != row->found)
		fail_msg("%s: %s by rule %d, with %zu functions", row->wanted,
			 match_outcome_name(match.outcome), match.rule, match.count);
	for (size_t i = 0; i < match.count; i++)
		assert_int_equal(match.functions[i], i);
}

static void name_is_matched_by_the_first_rule_that_fits(void **state)
{
	(void)state;
	static const struct match_row table[] = {
		{"f", {"f", "f.isra.0"}, MATCH_EXACT, RULE_NONE, 1},
		{"f", {"f", "f", "g"}, MATCH_EXACT, RULE_NONE, 2},
		{"f", {"ff", "f_"}, MATCH_GONE, RULE_NONE, 0},
		{"f.llvm.1", {"f.llvm.2", "g"}, MATCH_REPAIRED, RULE_SUFFIX, 1},
		{"f.llvm.1", {"f"}, MATCH_REPAIRED, RULE_SUFFIX, 1},
		{"f", {"f.constprop.0"}, MATCH_REPAIRED, RULE_SUFFIX, 1},
		{"f", {"f." MODULE_HASH}, MATCH_REPAIRED, RULE_SUFFIX, 1},
		{"f", {"f.lto_priv.0", "f.lto_priv.1"}, MATCH_AMBIGUOUS, RULE_SUFFIX, 2},
		{"f", {"_ZL1fi.__uniq.123"}, MATCH_REPAIRED, RULE_SUFFIX, 1},
		{"_ZL1fi.__uniq.123", {"f"}, MATCH_REPAIRED, RULE_SUFFIX, 1},
		{"f@V1", {"f@@V1", "f@V0"}, MATCH_REPAIRED, RULE_VERSION, 1},
		{"f@@V2", {"f"}, MATCH_REPAIRED, RULE_VERSION, 1},
		{"f", {"f@@V2", "f@V1"}, MATCH_REPAIRED, RULE_VERSION, 1},
		{"f@plt", {"f"}, MATCH_GONE, RULE_NONE, 0},
		{RUST_RUN("0123456789abcdef"),
		 {RUST_RUN("fedcba9876543210")},
		 MATCH_REPAIRED,
		 RULE_RUST_HASH,
		 1},
		{"_RNvCs1234_3app3run", {"_RNvCs9876_3app3run"}, MATCH_REPAIRED, RULE_RUST_HASH, 1},
		{"_Z4drawi", {"_Z4drawl"}, MATCH_REPAIRED, RULE_PARAMETERS, 1},
		{"_Z4drawi", {"_Z4drawl", "_Z4drawd"}, MATCH_AMBIGUOUS, RULE_PARAMETERS, 0},
		{"ui::draw", {"_ZN2ui4drawEi", "_Z4drawi"}, MATCH_REPAIRED, RULE_DEMANGLED, 1},
		{"ui::draw(long)", {"_ZN2ui4drawEi"}, MATCH_GONE, RULE_NONE, 0},
	};
	for (size_t i = 0; i < COUNT_OF(table); i++)
		assert_matches(&table[i], &(struct match_options){0});
}

static void policy_decides_what_may_be_repaired(void **state)
{
	(void)state;
	static const struct {
		struct match_options options;
		struct match_row row;
	} table[] = {
		{{.exact_only = true}, {"f", {"f.llvm.2"}, MATCH_GONE, RULE_NONE, 0}},
		{{.same_kind_only = true}, {"f", {"f.part.0"}, MATCH_GONE, RULE_NONE, 0}},
		{{.same_kind_only = true}, {"f", {"f.llvm.2"}, MATCH_REPAIRED, RULE_SUFFIX, 1}},
		{{.as_typed = true}, {"_Z4drawi", {"_Z4drawl"}, MATCH_GONE, RULE_NONE, 0}},
		{{.as_typed = true},
		 {"draw", {"_Z4drawl", "_Z4drawd"}, MATCH_AMBIGUOUS, RULE_DEMANGLED, 2}},
	};
	for (size_t i = 0; i < COUNT_OF(table); i++)
		assert_matches(&table[i].row, &table[i].options);
}

static bool only_hot_path_is_known(void *context, const char *name)
{
	(void)context;
	return text_equals(name, "hot.path");
}

static void line_of_a_list_gives_its_symbol(void **state)
{
	(void)state;
	static const char *const table[][2] = {
		{"f", "f"},	      {"  f  # why", "f"},	{"/* why */ f // more", "f"},
		{".text.f", "f"},     {".text.startup.f", "f"}, {".text.hot.path", "hot.path"},
		{".text.a[*]", "a*"}, {"arm64:main.o:f", "f"},	{"f/1", "f"},
		{"f/main.c/2", "f"},
	};
	for (size_t i = 0; i < COUNT_OF(table); i++) {
		AUTO(input) struct input *input = input_of(table[i][0]);
		SCOPED(list_reader) struct list_reader reader = {.input = input};
		struct list_entry entry;
		char *line;
		assert_ok(list_next_line(&reader, &line, &test_error));
		assert_ok(list_read_line(&reader, line, &entry, &test_error));
		assert_string_equal(
			list_entry_symbol(&entry,
					  &(struct known_names){only_hot_path_is_known, NULL}),
			table[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(symbol_gives_its_stem_family_owner_and_role),
		cmocka_unit_test(bare_number_joins_the_family_only_under_full_lto),
		cmocka_unit_test(symbol_gives_its_language_and_thunk),
		cmocka_unit_test(name_is_matched_by_the_first_rule_that_fits),
		cmocka_unit_test(policy_decides_what_may_be_repaired),
		cmocka_unit_test(line_of_a_list_gives_its_symbol),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
