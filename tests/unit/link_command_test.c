#include "support.h"

#include "linker/script.h"
#include "run/link/command_line.h"
#include "run/link/response_file.h"

struct parsed {
	struct arena arena;
	text_array words;
	struct link_command command;
};

static void parsed_deinit(struct parsed *parsed)
{
	link_command_deinit(&parsed->command);
	memory_free_at(&parsed->words);
	arena_deinit(&parsed->arena);
}

static struct parsed parse(const char *line)
{
	struct parsed parsed = {0};
	assert_ok(response_file_split(line, &parsed.arena, &parsed.words, &test_error));
	assert_ok(ARRAY_PUSH(parsed.words, NULL, &test_error));
	assert_ok(link_command_parse(parsed.words.items, &parsed.command, &test_error));
	return parsed;
}

static void output_is_found_in_every_spelling(void **state)
{
	(void)state;
	static const char *const lines[] = {
		"cc a.o -o app",
		"cc -oapp a.o",
		"cc a.o --output=app",
		"cc -o other a.o -Wl,-o,app",
		"cc -o first -o app -lapp",
		"ld --output app -orphan-handling=warn a.o",
		"ld.lld -o app -soname -r --oformat elf a.o",
		"clang -Xclang -E -mllvm -c a.o -o app -Wl,-S,-E",
		"env A=gcc ./wrapper a.o -o app",
	};
	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		SCOPED(parsed) struct parsed parsed = parse(lines[i]);
		assert_true(parsed.command.is_link);
		assert_string_equal(parsed.command.output, "app");
	}
}

static void other_steps_are_no_links(void **state)
{
	(void)state;
	static const char *const lines[] = {
		"cc -c a.c -o a.o",
		"cc -S a.c",
		"cc -MM a.c",
		"cc -print-search-dirs a.o",
		"cc -v",
		"cc -Wl,--version a.o",
		"cc -Xlinker -r a.o",
		"clang -flto=thin -Wl,--thinlto-index-only a.o -o app",
		"clang -flto a.o -Wl,-plugin-opt=emit-llvm -o app",
		"clang --emit-static-lib a.o -o a.a",
		"ld --reloc a.o",
		"ld -r a.o -o b.o",
		"c++ -x c++-header a -o b",
		"as a.s -o a.o",
		"cp a.o b.o",
		"ccache clang++-19 -c a.cc",
	};
	for (size_t i = 0; i < COUNT_OF(lines); i++) {
		SCOPED(parsed) struct parsed parsed = parse(lines[i]);
		if (parsed.command.is_link)
			fail_msg("taken for a link: %s", lines[i]);
	}
}

static void assert_rendered(const char *line, bool unstrips, const char *script,
			    const char *expected)
{
	SCOPED(parsed) struct parsed parsed = parse(line);
	struct link_changes changes = {.first_script = script};
	if (unstrips)
		changes.edits = parsed.command.unstripping;
	AUTO_FREE text_array arguments = {0};
	assert_ok(link_command_render(&parsed.command, &changes, NULL, &parsed.arena, &arguments,
				      &test_error));
	AUTO_FREE text_buffer joined = {0};
	for (const char **argument = arguments.items; *argument; argument++) {
		assert_ok(text_append(&joined, " ", joined.count > 0, &test_error));
		assert_ok(text_append(&joined, *argument, strlen(*argument), &test_error));
	}
	assert_string_equal(joined.items, expected);
}

static void unchanged_command_comes_out_as_it_went_in(void **state)
{
	(void)state;
	const char *line = "cc -s -Wl,-z,now -Wl,-O1,, -Xlinker a,b a.o -o app";
	assert_rendered(line, false, NULL, line);
}

static void changes_reach_into_comma_lists(void **state)
{
	(void)state;
	assert_rendered("cc -s -Wl,-O1 -Wl,-s,-z,now,-T,own.ld --for-linker=-x a.o -o app", true,
			"x",
			"cc -Wl,-S -Wl,-O1 -Xlinker -T -Xlinker x -Wl,-S,-z,now,-T,own.ld "
			"--for-linker=-X a.o -o app");
}

static void response_file_quoting_is_undone(void **state)
{
	(void)state;
	SCOPED(parsed)
	struct parsed parsed = parse("\xef\xbb\xbf cc\r\n'a \"b'c \"\" d\\ \\\\e\t\"f\\\"");
	const char *expected[] = {"cc", "a \"bc", "", "d \\e", "f\""};
	assert_int_equal(parsed.words.count, COUNT_OF(expected) + 1);
	for (size_t i = 0; i < COUNT_OF(expected); i++)
		assert_string_equal(parsed.words.items[i], expected[i]);
}

static void order_goes_before_the_first_wildcard_of_the_section_that_takes_all(void **state)
{
	(void)state;
	const char *script = "SECTIONS { .cold : { *(.text.unlikely.*) } /* *(.text*) */\n"
			     ".text : { KEEP(*(.text.boot)) boot.o(.text*) KEEP (*(.text.hot.*))\n"
			     "*(.text .text.*) } }";
	struct script_outline outline = script_outline_of(script);
	assert_true(outline.has_place && !outline.only_inserts);
	assert_non_null(text_after(script + outline.place, "KEEP (*(.text.hot.*))"));
	assert_false(script_outline_of("SECTIONS { .text : { *(.text) } }").has_place);
}

/* Whether the place in `.text : { BODY }` is at @expected. */
static void assert_place(const char *body, const char *expected)
{
	char script[512];
	snprintf(script, sizeof script, "SECTIONS { .text : { %s } }", body);
	struct script_outline outline = script_outline_of(script);
	if (!outline.has_place || !text_after(script + outline.place, expected))
		fail_msg("%s: the place is not at %s", body, expected);
}

static void catch_all_is_known_by_what_it_takes(void **state)
{
	(void)state;
	static const char *const statements[] = {
		"*(.text .text.[_0-9A-Za-df-rt-z]* .text.s[_0-9A-Za-su-z]*)",
		"*.o(.text .text.*)",
		"* (.text.?*)",
		"*(.t*)",
		"KEEP(*(SORT_BY_ALIGNMENT(\".text*\")))",
		"EXCLUDE_FILE(*a.o) *(.text.*)",
		"INPUT_SECTION_FLAGS(SHF_EXECINSTR) *(*)",
	};
	for (size_t i = 0; i < COUNT_OF(statements); i++)
		assert_place(statements[i], statements[i]);
	assert_false(
		script_outline_of("SECTIONS { .text : { *a.o(.text*) *(.text.f*) } }").has_place);
}

static void order_stays_behind_a_symbol_that_opens_the_catch_all(void **state)
{
	(void)state;
#define GROUPS "*(.text.unlikely.*) *(.text.hot.*) "
	assert_place(GROUPS "_stext = .; *(.text*)", "*(.text*)");
	assert_place(GROUPS "PROVIDE(_stext=.); *(.text*)", "*(.text*)");
	assert_place(GROUPS "a = .; *(.text.pin*) a_end = .; _stext = .; *(.text*)", "*(.text*)");
	assert_place(GROUPS "a = .; *(.text.pin*) _stext = .; *(.text*)", "*(.text*)");
	assert_place(GROUPS "boot.o(.text*) *(.text*)", "*(.text*)");
	assert_place(GROUPS "a = .; *(.text.pin*) a_end = .; . = ALIGN(4); *(.text*)", GROUPS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(output_is_found_in_every_spelling),
		cmocka_unit_test(other_steps_are_no_links),
		cmocka_unit_test(unchanged_command_comes_out_as_it_went_in),
		cmocka_unit_test(changes_reach_into_comma_lists),
		cmocka_unit_test(response_file_quoting_is_undone),
		cmocka_unit_test(catch_all_is_known_by_what_it_takes),
		cmocka_unit_test(order_stays_behind_a_symbol_that_opens_the_catch_all),
		cmocka_unit_test(
			order_goes_before_the_first_wildcard_of_the_section_that_takes_all),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
