#include "support.h"

#include <stdlib.h>

#include <jansson.h>

#include "base/id_table.h"
#include "base/json_writer.h"
#include "base/key_sort.h"
#include "base/text.h"

static void keys_are_numbered_by_first_arrival(void **state)
{
	(void)state;
	SCOPED(id_table) struct id_table table = {0};
	for (uint32_t round = 0, id; round < 2; round++) {
		for (uint32_t i = 0; i < 5000; i++) {
			uint64_t key = i * 7919ull;
			assert_ok(id_table_add(&table, &key, sizeof key, &id, &test_error));
			assert_int_equal(id, i);
		}
	}
	assert_int_equal(id_table_find(&table, "absent", 6), NO_INDEX);
}

static void key_sort_orders_all_64_bits_and_is_stable(void **state)
{
	(void)state;
	struct keyed_index items[3000];
	uint64_t random = 1;
	for (uint32_t i = 0; i < COUNT_OF(items); i++) {
		random = random * 6364136223846793005u + 1442695040888963407u;
		items[i] = (struct keyed_index){random & 0xc000030000100003, i};
	}
	assert_ok(key_sort(items, COUNT_OF(items), &test_error));
	for (size_t i = 1; i < COUNT_OF(items); i++)
		assert_true(
			items[i - 1].key < items[i].key ||
			(items[i - 1].key == items[i].key && items[i - 1].index < items[i].index));
}

static void numbers_that_overflow_are_not_read(void **state)
{
	(void)state;
	const char *largest = "18446744073709551615 ", *too_large = "18446744073709551616";
	const char *hex = "fFg", *none = "-1";
	uint64_t number;

	assert_true(scan_decimal(&largest, &number) && number == UINT64_MAX && *largest == ' ');
	assert_false(scan_decimal(&too_large, &number));
	assert_true(scan_hex(&hex, &number) && number == 255 && *hex == 'g');
	assert_false(scan_decimal(&none, &number));
}

static void json_with_any_bytes_in_a_string_is_read_back_by_jansson(void **state)
{
	(void)state;
	AUTO_FREE char *text = NULL;
	size_t length;
	struct json_writer json = {.file = open_memstream(&text, &length)};
	json_begin_array(&json, NULL);
	json_put_text(&json, NULL, "\"\\</script>\n\x7f\xc2\x9b\xc3\xa9");
	json_put_text(&json, NULL, "a\xff\xed\xa0\x80");
	json_end_array(&json);
	fclose(json.file);

	json_t *array = json_loads(text, 0, NULL);
	assert_string_equal(json_string_value(json_array_get(array, 0)),
			    "\"\\</script>\n\x7f\xc2\x9b\xc3\xa9");
	assert_string_equal(json_string_value(json_array_get(array, 1)),
			    "a\ufffd\ufffd\ufffd\ufffd");
	assert_null(strchr(text, '<'));
	json_decref(array);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(keys_are_numbered_by_first_arrival),
		cmocka_unit_test(key_sort_orders_all_64_bits_and_is_stable),
		cmocka_unit_test(numbers_that_overflow_are_not_read),
		cmocka_unit_test(json_with_any_bytes_in_a_string_is_read_back_by_jansson),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
