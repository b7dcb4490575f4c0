/* Patching a patched file changes nothing, whatever the names and the spelling. */
#include "support.h"

#include <stdlib.h>

#include "base/text.h"
#include "binary/builder.h"
#include "order/resolve.h"
#include "order/write.h"

enum {
	ROUNDS = 400,
	FUNCTIONS = 30,
	ENTRIES = 12
};

static const char *pick(unsigned *seed, const char *const *choices, size_t count)
{
	return choices[rand_r(seed) % count];
}

/* Few enough that families, namesakes and shared aliases are common. */
static const char *random_name(unsigned *seed, struct arena *arena)
{
	static const char *const stems[] = {"a",
					    "b",
					    "c",
					    "d",
					    "e",
					    "f",
					    "g",
					    "h",
					    "exit",
					    "startup",
					    "read.text.block",
					    "_Z1fi",
					    "_Z1fl",
					    "_ZN1AC1Ev",
					    "_ZN1AC2Ev",
					    "_ZN1m1g17h0123456789abcdefE",
					    "_ZN1m1g17hfedcba9876543210E",
					    "_RNvCs1_1m1h",
					    "_RNvCs2_1m1h"};
	static const char *const suffixes[] = {
		"",   "",     "", "", ".part.0", ".llvm.7", ".lto_priv.1", ".constprop.0.isra.0",
		".5", ".cold"};
	const char *name, *stem = pick(seed, stems, COUNT_OF(stems));
	assert_ok(arena_format(arena, &name, &test_error, "%s%s", stem,
			       pick(seed, suffixes, COUNT_OF(suffixes))));
	return name;
}

static struct binary *random_binary(unsigned *seed)
{
	static const char *const files[] = {NULL, "a.c", "ld-temp.o"};
	struct binary *binary = NULL;
	assert_ok(binary_create("app", &binary, &test_error));
	AUTO_FREE code_symbol_array symbols = {0};
	for (uint64_t i = 1; i <= FUNCTIONS; i++) {
		const char *file = pick(seed, files, COUNT_OF(files));
		do {
			struct code_symbol symbol = {.name = random_name(seed, &binary->arena),
						     .file = file,
						     .address = 64 * i,
						     .size = 16};
			assert_ok(ARRAY_PUSH(symbols, symbol, &test_error));
		} while (rand_r(seed) % 4 == 0);
	}
	assert_ok(binary_build(binary, &symbols, &test_error));
	return binary;
}

static char *random_order(unsigned *seed)
{
	static const char *const prefixes[] = {"", ".text.", ".text.hot.", ".text.unlikely."};
	SCOPED(arena) struct arena arena = {0};
	const char *text = "";
	for (int i = 0; i < ENTRIES; i++) {
		const char *prefix = pick(seed, prefixes, COUNT_OF(prefixes));
		assert_ok(arena_format(&arena, &text, &test_error, "%s%s%s\n", text, prefix,
				       random_name(seed, &arena)));
	}
	return strdup(text);
}

static char *patched(const char *text, const struct binary *binary, enum clones clones,
		     const char *linker)
{
	AUTO(input) struct input *input = input_of(text);
	AUTO(order) struct order *order = NULL;
	assert_ok(order_parse(input, &order, &test_error));
	SCOPED(resolved_order) struct resolved_order resolved = {0};
	assert_ok(order_resolve(
		order, binary, &(struct resolve_options){.clones = clones, .follows_aliases = true},
		&resolved, &test_error));
	char *result = NULL;
	size_t length;
	FILE *file = open_memstream(&result, &length);
	assert_ok(order_write(&(struct write_request){.binary = binary,
						      .functions = &resolved.functions,
						      .linker = linker},
			      file, &test_error));
	assert_int_equal(fclose(file), 0);
	return result;
}

static void check_twice_equals_once(enum clones clones, const char *linker)
{
	for (unsigned round = 0; round < ROUNDS; round++) {
		unsigned seed = round;
		AUTO(binary) struct binary *binary = random_binary(&seed);
		AUTO_FREE char *order = random_order(&seed);
		AUTO_FREE char *once = patched(order, binary, clones, linker);
		AUTO_FREE char *twice = patched(once, binary, clones, linker);
		assert_true(strlen(once) > 0);
		assert_string_equal(twice, once);
	}
}

static void twice_equals_once_with_all_clones(void **state)
{
	(void)state;
	check_twice_equals_once(CLONES_ALL, NULL);
	check_twice_equals_once(CLONES_ALL, "lld");
}

static void twice_equals_once_with_listed_clones(void **state)
{
	(void)state;
	check_twice_equals_once(CLONES_LISTED, NULL);
	check_twice_equals_once(CLONES_LISTED, "lld");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(twice_equals_once_with_all_clones),
		cmocka_unit_test(twice_equals_once_with_listed_clones),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
