#include "support.h"

#include "base/text.h"
#include "binary/binary.h"

static char last_warning[512];

static void keep_warning(void *context, const char *message)
{
	(void)context;
	snprintf(last_warning, sizeof last_warning, "%s", message);
}

static enum of_status open_listing(const char *text, struct binary **out)
{
	last_warning[0] = '\0';
	struct binary_options options = {.warnings = &(struct warnings){keep_warning, NULL}};
	return binary_open(file_with_text(text), &options, out, &test_error);
}

/* @expected has "ADDRESS+SIZE NAME,NAME;" for each function. Labels and fragments are left out. */
static void assert_functions(const char *listing, const char *expected)
{
	AUTO(binary) struct binary *binary = NULL;
	assert_ok(open_listing(listing, &binary));
	char found[1024] = "";
	FILE *file = fmemopen(found, sizeof found, "w");
	ARRAY_EACH (function, binary->functions) {
		if (function->kind != CODE_FUNCTION)
			continue;
		fprintf(file, "%x+%x", (unsigned)function->address, (unsigned)function->size);
		for (uint32_t i = 0; i < function->alias_count; i++)
			fprintf(file, "%c%s", i ? ',' : ' ', function->aliases[i]);
		fputc(';', file);
	}
	fclose(file);
	assert_string_equal(found, expected);
}

static void assert_refused(const char *listing, enum of_status status, const char *message)
{
	AUTO(binary) struct binary *binary = NULL;
	assert_fails(open_listing(listing, &binary), status, message);
}

static void names_that_look_like_numbers_or_classes_are_names(void **state)
{
	(void)state;
	const char *expected = "1000+a add;1010+b T;1020+c deadbeef;1030+d w;";
	assert_functions("00001000 0000000a T add\n00001010 0000000b t T\n"
			 "00001020 0000000c T deadbeef\n00001030 0000000d T w\n00004000 b face\n",
			 expected);
	assert_functions("add T 1000 a\nT t 1010 b\ndeadbeef T 1020 c\nw T 1030 d\nface b 4000 \n",
			 expected);
}

static void demangled_names_keep_their_spaces_and_bars(void **state)
{
	(void)state;
	const char *expected = "1000+8 A::operator|(int) const;";
	assert_functions("00001000 00000008 T A::operator|(int) const\n", expected);
	assert_functions("A::operator|(int) const T 1000 8\n", expected);
	assert_functions("A::operator|(int) const|00001000|  T |  FUNC|00000008|  |.text\n",
			 expected);
	assert_non_null(strstr(last_warning, "without -C"));
}

static void weak_data_is_not_code(void **state)
{
	(void)state;
	assert_functions("00000000 00000004 W thread_data\n00000008 00000020 W more_thread_data\n"
			 "00000ff0 00000008 W first\n00001000 00000008 T main\n"
			 "00001010 00000008 W last\n00002000 00000004 R table\n"
			 "00002004 00000001 W _.stapsdt.base\n00004000 W data_start\n",
			 "ff0+8 first;1000+8 main;1010+8 last;");
}

static void thumb_bit_is_cleared_only_for_arm(void **state)
{
	(void)state;
	assert_functions("00001000 t $t.0\n00001001 00000008 T main\n", "1000+8 main;");
	assert_functions("00001001 00000008 T main\n", "1001+8 main;");
}

static void version_is_cut_unless_the_name_is_a_further_alias(void **state)
{
	(void)state;
	assert_functions("00001000 00000008 T open@@V2\n"
			 "00001010 00000008 T close@V1\n00001010 00000008 T close_v1\n",
			 "1000+8 open;1010+8 close@V1,close_v1;");
}

static void missing_sizes_are_estimated_with_a_warning(void **state)
{
	(void)state;
	assert_functions("00001000 T a\n00001000 T b\n00001020 t c\n00001030 R table\n",
			 "1000+20 a,b;1020+10 c;");
	assert_non_null(strstr(last_warning, "nm -S -n"));
}

static void unsized_symbols_are_markers(void **state)
{
	(void)state;
	AUTO(binary) struct binary *binary = NULL;
	assert_ok(open_listing("00001000 T text_start\n00001000 00000008 T main\n", &binary));
	assert_int_equal(binary_find_marker(binary, "text_start"), 0x1000);
	assert_null(binary_find_name(binary, "text_start"));
}

static void listing_saved_on_windows_reads_the_same(void **state)
{
	(void)state;
	assert_functions("\xef\xbb\xbf\r\napp:\r\n  00001010  00000008 T b \r\n\r\n"
			 "00001000\t0000000A\tT\ta\t/src/a.c:3",
			 "1000+a a;1010+8 b;");
}

static void other_text_is_refused_with_its_line(void **state)
{
	(void)state;
	assert_refused("int main(void);\n", OF_E_INPUT, ":1: not an ELF file or an nm listing");
	assert_refused("00001000 00000008 T a\n00001010 0000\n", OF_E_INPUT, ":2: not a line");
	assert_refused("a.o:\n00000000 00000008 T a\nb.o:\n", OF_E_INPUT, ":3: the symbols of a");
	assert_refused("         U exit\n", OF_E_NO_SYMBOLS, "lists no functions");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_that_look_like_numbers_or_classes_are_names),
		cmocka_unit_test(demangled_names_keep_their_spaces_and_bars),
		cmocka_unit_test(weak_data_is_not_code),
		cmocka_unit_test(thumb_bit_is_cleared_only_for_arm),
		cmocka_unit_test(version_is_cut_unless_the_name_is_a_further_alias),
		cmocka_unit_test(missing_sizes_are_estimated_with_a_warning),
		cmocka_unit_test(unsized_symbols_are_markers),
		cmocka_unit_test(listing_saved_on_windows_reads_the_same),
		cmocka_unit_test(other_text_is_refused_with_its_line),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
