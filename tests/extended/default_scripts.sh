#!/bin/sh
# GNU ld's default script differs by processor. MIPS has a symbol at the start of .text, and its
# files are 32-bit, in either byte order.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/differential.sh
. "$ROOT/tests/support/differential.sh"

# prepare_inputs TARGET
prepare_inputs() {
	mkdir -p inputs
	echo 'volatile int state;
		#define STEP(name, n) __attribute__((noinline)) void name(void) { state = n; }
		STEP(one, 1) STEP(two, 2) STEP(three, 3)
		void run(void) { three(); one(); }' |
		clang --target="$1" -O1 -ffunction-sections -c -x c - -o inputs/steps.o
	printf '%s\n' run three one >inputs/app.order
}

test_symbol_of_the_default_script_stays_at_the_start_of_the_code() {
	prepare_inputs mipsel-linux-gnu
	expect_same_as_plain mipsel-linux-gnu-ld -e run steps.o -o out
	expect_run ordered/out run three one two
	expect_enclosed ordered/out _ftext _fdata run three one two
}

test_stripped_32_bit_output_in_both_byte_orders() {
	for target in mipsel:-EL mips:-EB; do
		prepare_inputs "${target%:*}-linux-gnu"
		expect_same_as_plain mipsel-linux-gnu-ld "${target#*:}" -s -e run steps.o -o out
		expect_links 1
	done
}

run_tests "$@"
