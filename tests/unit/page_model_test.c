#include "order/page_model.h"

#include "support.h"

#define FUNCTION(label, start, length)                                                             \
	{                                                                                          \
		.name = (label), .address = (start), .size = (length), .section_end = UINT64_MAX   \
	}
#define BINARY_OF(...)                                                                             \
	binary_of((struct code_symbol[]){__VA_ARGS__},                                             \
		  COUNT_OF(((struct code_symbol[]){__VA_ARGS__})))
#define ORDER_OF(...)                                                                              \
	(&(index_array){(uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})), 0})

static enum of_status predict(struct layout *layout, const struct binary *binary,
			      const index_array *order, struct of_error *err)
{
	SCOPED(sections) struct sections sections = {0};
	TRY(sections_init(&sections, binary, NULL, err));
	return layout_predict(layout, &sections, order, err);
}

static void replay_gives_pages_floor_curve_and_first_touches(void **state)
{
	(void)state;
	AUTO(binary)
	struct binary *binary = BINARY_OF(
		FUNCTION("a", 0x1000, 0x10), FUNCTION("b", 0x1ff0, 0x1020),
		FUNCTION("idle", 0x4000, 0x10), FUNCTION("far", 0xffff000000000000, 0x1000));
	SCOPED(layout) struct layout layout = {0};
	SCOPED(page_grid) struct page_grid grid = {0};
	assert_ok(layout_as_linked(&layout, binary, &test_error));
	assert_ok(page_grid_init(&grid, &layout, 0x1000, &test_error));
	assert_int_equal(grid.addresses.count, 5);

	struct first_call calls[] = {{.id = 3}, {.id = 0}, {.id = 1}};
	uint32_t curve[3];
	struct page_usage usage = page_grid_replay(&grid, &(first_call_array){calls, 3, 3}, curve);

	assert_int_equal(usage.pages, 4);
	assert_int_equal(usage.floor, 3);
	assert_memory_equal(curve, ((uint32_t[]){1, 2, 4}), sizeof curve);
	assert_int_equal(usage.area, 1 + 2 + 4);
	assert_int_equal(usage.floor_area, 1 + 2 + 3);
	assert_memory_equal(grid.first_touch, ((uint32_t[]){1, 2, 2, NO_INDEX, 0}),
			    5 * sizeof(uint32_t));
	assert_int_equal(page_grid_replay(&grid, &(first_call_array){calls, 1, 1}, NULL).pages, 1);
}

static void prediction_keeps_the_alignment_that_each_function_shows(void **state)
{
	(void)state;
	AUTO(binary)
	struct binary *binary = BINARY_OF(FUNCTION("a", 0x1000, 0x11), FUNCTION("b", 0x1020, 0x23),
					  FUNCTION("c", 0x1050, 3), FUNCTION("packed", 0x1053, 5),
					  FUNCTION("wide", 0x1100, 4));
	SCOPED(layout) struct layout layout = {0};

	assert_ok(predict(&layout, binary, ORDER_OF(2, 1, 3, 4), &test_error));

	uint64_t expected[] = {0x1110, 0x1010, 0x1000, 0x1033, 0x1100};
	assert_memory_equal(layout.addresses, expected, sizeof expected);
}

static void namesakes_and_nested_functions_come_along(void **state)
{
	(void)state;
	AUTO(binary)
	struct binary *binary =
		BINARY_OF(FUNCTION("idle", 0x100, 0x10), FUNCTION("twin", 0x110, 0x10),
			  FUNCTION("outer", 0x120, 0x30), FUNCTION("inner", 0x128, 0x10),
			  FUNCTION("twin", 0x150, 0x10));
	SCOPED(layout) struct layout layout = {0};

	assert_ok(predict(&layout, binary, ORDER_OF(4, 3), &test_error));

	uint64_t expected[] = {0x150, 0x100, 0x120, 0x128, 0x110};
	assert_memory_equal(layout.addresses, expected, sizeof expected);
}

static void nothing_leaves_its_output_section(void **state)
{
	(void)state;
	AUTO(binary)
	struct binary *binary = BINARY_OF(FUNCTION("a", 0x100, 0x10), FUNCTION("b", 0x110, 0x10),
					  FUNCTION("c", 0x200, 0x10), FUNCTION("d", 0x210, 0x10));
	struct section text = {".text", 0x100, 0x20, .executable = true};
	struct section custom = {"custom", 0x200, 0x20, .executable = true};
	assert_ok(ARRAY_PUSH(binary->sections, custom, &test_error));
	assert_ok(ARRAY_PUSH(binary->sections, text, &test_error));
	SCOPED(layout) struct layout layout = {0};

	assert_ok(predict(&layout, binary, ORDER_OF(3, 1), &test_error));

	uint64_t expected[] = {0x110, 0x100, 0x200, 0x210};
	assert_memory_equal(layout.addresses, expected, sizeof expected);
}

static void absurd_size_is_refused(void **state)
{
	(void)state;
	AUTO(binary) struct binary *binary = BINARY_OF(FUNCTION("a", 0x100, UINT64_MAX - 0x100));
	SCOPED(layout) struct layout layout = {0};
	SCOPED(page_grid) struct page_grid grid = {0};
	assert_ok(layout_as_linked(&layout, binary, &test_error));

	assert_fails(page_grid_init(&grid, &layout, 64, &test_error), OF_E_LIMIT,
		     "larger page size");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(replay_gives_pages_floor_curve_and_first_touches),
		cmocka_unit_test(prediction_keeps_the_alignment_that_each_function_shows),
		cmocka_unit_test(namesakes_and_nested_functions_come_along),
		cmocka_unit_test(nothing_leaves_its_output_section),
		cmocka_unit_test(absurd_size_is_refused),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
