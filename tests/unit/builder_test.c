#include "support.h"

#include <stdio.h>

#include "binary/builder.h"

#define FUNC(name, address, size, file)                                                            \
	{                                                                                          \
		name, file, address, size, 0x1000, SYMBOL_FUNCTION, false, false                   \
	}
#define LABEL(name, address)                                                                       \
	{                                                                                          \
		name, NULL, address, 0, 0x1000, SYMBOL_UNTYPED, false, false                       \
	}

static const struct function *at(const struct binary *binary, uint64_t address)
{
	uint32_t index = binary_find_address(binary, address);
	return index == NO_INDEX ? NULL : &binary->functions.items[index];
}

static void address_finds_the_innermost_range_and_nothing_in_a_gap(void **state)
{
	(void)state;
	struct code_symbol symbols[] = {FUNC("inner", 0x120, 0x10, NULL),
					FUNC("outer", 0x100, 0x80, NULL),
					FUNC("later", 0x200, 1, NULL)};
	AUTO(binary) struct binary *binary = binary_of(symbols, COUNT_OF(symbols));

	assert_null(at(binary, 0xff));
	assert_string_equal(at(binary, 0x12f)->name, "inner");
	assert_string_equal(at(binary, 0x130)->name, "outer");
	assert_null(at(binary, 0x180));
	assert_string_equal(at(binary, 0x200)->name, "later");
	assert_null(at(binary, 0x201));
}

static void marker_is_no_alias_and_label_reaches_to_the_next_symbol(void **state)
{
	(void)state;
	struct code_symbol symbols[] = {LABEL("text_start", 0x100), FUNC("f", 0x100, 0x10, NULL),
					LABEL("inside", 0x108), LABEL("assembly", 0x110),
					FUNC("unsized", 0x140, 0, NULL)};
	AUTO(binary) struct binary *binary = binary_of(symbols, COUNT_OF(symbols));

	assert_int_equal(at(binary, 0x108)->alias_count, 1);
	assert_string_equal(at(binary, 0x108)->name, "f");
	assert_int_equal(at(binary, 0x110)->size, 0x30);
	assert_int_equal(at(binary, 0xfff)->kind, CODE_LABEL);
}

static void fragment_belongs_to_the_static_of_its_own_file(void **state)
{
	(void)state;
	const char *a = "a.c", *b = "b.c";
	struct code_symbol symbols[] = {FUNC("step.cold", 0x10, 4, b),
					FUNC("lone.cold.1", 0x20, 4, b), FUNC("step", 0x100, 8, a),
					FUNC("step", 0x200, 8, b)};
	AUTO(binary) struct binary *binary = binary_of(symbols, COUNT_OF(symbols));

	assert_int_equal(at(binary, 0x10)->kind, CODE_FRAGMENT);
	assert_int_equal(at(binary, 0x10)->parent, binary_find_address(binary, 0x200));
	assert_int_equal(at(binary, 0x100)->cold_part, COLD_PART_NONE);
	assert_int_equal(at(binary, 0x200)->cold_part, COLD_PART_PRESENT);
	assert_int_equal(at(binary, 0x20)->kind, CODE_FUNCTION);
}

static void name_gives_every_function_that_has_it_by_rising_address(void **state)
{
	(void)state;
	struct code_symbol symbols[] = {FUNC("step", 0x200, 8, "b.c"),
					FUNC("steps", 0x180, 8, NULL),
					FUNC("step", 0x100, 8, "a.c")};
	AUTO(binary) struct binary *binary = binary_of(symbols, COUNT_OF(symbols));

	const struct name_use *use = binary_find_name(binary, "step");
	assert_int_equal(use->function, 0);
	use = binary_next_use(binary, use);
	assert_int_equal(use->function, 2);
	assert_null(binary_next_use(binary, use));
	assert_null(binary_find_name(binary, "ste"));
}

static void every_one_of_many_names_is_found_and_no_other(void **state)
{
	(void)state;
	enum {
		COUNT = 4000
	};
	static char names[2 * COUNT][16];
	static struct code_symbol symbols[COUNT];
	for (int i = 0; i < 2 * COUNT; i++)
		snprintf(names[i], sizeof names[i], "f%d", i);
	for (int i = 0; i < COUNT; i++)
		symbols[i] = (struct code_symbol)FUNC(names[i], i, 1, NULL);
	AUTO(binary) struct binary *binary = binary_of(symbols, COUNT);

	for (int i = 0; i < COUNT; i++) {
		const struct name_use *use = binary_find_name(binary, names[i]);
		assert_true(use && use->function == (uint32_t)i);
		assert_null(binary_find_name(binary, names[COUNT + i]));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(address_finds_the_innermost_range_and_nothing_in_a_gap),
		cmocka_unit_test(marker_is_no_alias_and_label_reaches_to_the_next_symbol),
		cmocka_unit_test(fragment_belongs_to_the_static_of_its_own_file),
		cmocka_unit_test(name_gives_every_function_that_has_it_by_rising_address),
		cmocka_unit_test(every_one_of_many_names_is_found_and_no_other),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
