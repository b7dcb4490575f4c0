#include "sections/sections.h"

#include "base/text.h"
#include "support.h"

#define FUNCTION(label, start)                                                                     \
	{                                                                                          \
		.name = (label), .address = (start), .size = 0x10, .section_end = UINT64_MAX       \
	}

static const char map_text[] = "LOAD a.o\n"
			       ".init 0x100 0x10\n"
			       " .init 0x100 0x10 /usr/lib/crti.o\n"
			       ".text 0x200 0x90\n"
			       " .text.hot.own 0x200 0x10 a.o\n"
			       " .text 0x210 0x10 a.o\n"
			       " .text 0x220 0x20 b.o\n"
			       " .text.startup 0x240 0x10 b.o\n"
			       " .text 0x250 0x10 /usr/lib/libc.a(puts.o)\n"
			       " .text 0x260 0x10 build/libc.a(mine.o)\n"
			       " .ltext.far 0x270 0x10 c.o\n"
			       ".rodata 0x400 0x8\n"
			       " .rodata.table 0x400 0x8 a.o\n";

static struct binary *sample_binary(void)
{
	struct code_symbol symbols[] = {
		FUNCTION("_init", 0x100), FUNCTION("own", 0x200),   FUNCTION("alone", 0x210),
		FUNCTION("left", 0x220),  FUNCTION("right", 0x230), FUNCTION("main", 0x240),
		FUNCTION("puts", 0x250),  FUNCTION("mine", 0x260),  FUNCTION("far", 0x270)};
	return binary_of(symbols, COUNT_OF(symbols));
}

static void map_gives_known_rows_of_code_and_data(void **state)
{
	(void)state;
	static const struct {
		enum section_kind kind;
		uint32_t count;
		bool is_toolchain;
	} expected[] = {{SECTION_PINNED, 1, true},	  {SECTION_OWN, 1, false},
			{SECTION_UNNAMED, 1, false},	  {SECTION_SHARED, 2, false},
			{SECTION_INITIALISERS, 1, false}, {SECTION_UNNAMED, 1, true},
			{SECTION_UNNAMED, 1, false},	  {SECTION_LARGE_MODEL, 1, false},
			{SECTION_DATA, 0, false}};
	AUTO(binary) struct binary *binary = sample_binary();
	AUTO(input) struct input *input = input_of(map_text);
	AUTO(link_map) struct link_map *map = NULL;
	assert_ok(link_map_parse(input, &map, &test_error));
	SCOPED(sections) struct sections sections = {0};

	assert_ok(sections_init(&sections, binary, &(struct section_evidence){.map = map},
				&test_error));

	assert_int_equal(sections.list.count, COUNT_OF(expected));
	for (size_t i = 0; i < COUNT_OF(expected); i++) {
		assert_int_equal(sections.list.items[i].kind, expected[i].kind);
		assert_int_equal(sections.list.items[i].count, expected[i].count);
		assert_int_equal(sections.list.items[i].is_toolchain, expected[i].is_toolchain);
		assert_true(sections.list.items[i].is_known);
	}
	assert_string_equal(sections.list.items[sections.code_count].origin->name, ".rodata.table");
	assert_true(sections_can_move(&sections, 2, true));
	assert_false(sections_can_move(&sections, 2, false));
	assert_false(sections_can_move(&sections, 3, true));
}

static void names_alone_make_nothing_known(void **state)
{
	(void)state;
	AUTO(binary) struct binary *binary = sample_binary();
	SCOPED(sections) struct sections sections = {0};

	assert_ok(sections_init(&sections, binary, NULL, &test_error));

	assert_int_equal(sections.list.count, binary->functions.count);
	ARRAY_EACH (section, sections.list)
		assert_false(section->is_known);
}

static void each_format_in_the_table_belongs_to_a_linker(void **state)
{
	(void)state;
	for (const char *const *name = order_format_names + 1; *name; name++)
		assert_non_null(order_format_find(*name));
	assert_null(order_format_find(order_format_names[0]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(map_gives_known_rows_of_code_and_data),
		cmocka_unit_test(names_alone_make_nothing_known),
		cmocka_unit_test(each_format_in_the_table_belongs_to_a_linker),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
