/* The instruction lengths that code comparison rests on, against objdump on the C library. */
#include "support.h"

#include "base/text.h"
#include "names/lookup/x86.h"

static void lengths_and_relative_fields_agree_with_objdump(void **state)
{
	(void)state;
	FILE *listing =
		popen("objdump -d -j .text --insn-width=15 $(cc -print-file-name=libc.so.6)", "r");
	assert_non_null(listing);
	size_t checked = 0;
	for (char line[1024]; fgets(line, sizeof line, listing);) {
		const char *at = strstr(line, ":\t");
		uint8_t code[32] = {0};
		unsigned length = 0;
		uint64_t byte;
		for (at = at ? at + 2 : ""; length < 15 && scan_hex(&at, &byte); at++)
			code[length++] = byte;
		/* objdump shows FWAIT as part of the next instruction. */
		if (!length || code[0] == 0x9b)
			continue;
		struct x86_instruction instruction = x86_decode(code, sizeof code);
		if (instruction.length != length ||
		    (strstr(at, "(%rip)") && !instruction.relative_at))
			fail_msg("length %u for %s", instruction.length, line);
		assert_int_equal(x86_decode(code, length - 1).length, length - 1);
		checked++;
	}
	assert_int_equal(pclose(listing), 0);
	assert_true(checked > 100000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lengths_and_relative_fields_agree_with_objdump),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
