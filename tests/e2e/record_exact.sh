#!/bin/sh
# The recorder finds exactly the functions that ran, in their order.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/oracles.sh
. "$ROOT/tests/support/oracles.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

WAYS_TO_LINK='-pie -no-pie -static -static-pie -fuse-ld=gold -fuse-ld=lld'

setup_suite() {
	gcc -O2 -g -fPIE -c "$SOURCES/processes.c"
	for flag in $WAYS_TO_LINK; do
		gcc "$flag" processes.o -o "processes$flag"
	done
	gcc processes.o -Wl,--build-id=0x1234abcd -o with_build_id
	objcopy --only-keep-debug processes-pie symbols
	strip -o stripped processes-pie
	objcopy --add-gnu-debuglink=symbols stripped with_debug_link
	build odd_code "$SOURCES/odd_code.S"
	echo 'int main(void) { return 0; } void unused(void) {}' >small.c
	gcc -o small small.c
	function_addresses small | wc -l >small_count
	printf '%s\n' '__asm__(".text; bare: ret");' >>small.c
	gcc -o with_bare_label small.c
}

expect_what_callgrind_sees() {
	function_addresses app >entries
	executed_addresses "$PWD/app" "$@" | comm -12 entries - >expected
	[ "$(wc -l <expected)" -ge 8 ] || fail "callgrind saw too little"
	[ "$(wc -l <expected)" -lt "$(wc -l <entries)" ] || fail "every function ran"
	expect_status 0 record ./app "$@"
	expect_same_file stdout plain
	orderfile functions --format json trace | jq -r '.functions[].address' | sort >actual
	expect_same_file actual expected
}

test_c_equals_callgrind() {
	for compiler in gcc clang 'gcc -no-pie -fcf-protection'; do
		$compiler -O2 -o app "$SOURCES/calculator.c"
		expect_what_callgrind_sees '2^10+1' '1+x' 7
	done
}

test_cxx_with_exceptions_equals_callgrind() {
	for compiler in g++ clang++; do
		$compiler -std=c++17 -O2 -o app "$SOURCES/shapes.cpp"
		expect_what_callgrind_sees 3 -1 2 x
		expect_text stdout 'negative side'
	done
}

test_order_is_that_of_first_calls_however_it_is_linked() {
	for flag in $WAYS_TO_LINK; do
		expect_unchanged 42 "$SUITE/processes$flag" forks
		orderfile functions trace | grep -E '^(step_|main$|_start$)' >order
		expect_lines order _start main step_first step_in_child step_in_both step_last
	done
}

test_hand_written_code_and_data_in_text() {
	expect_unchanged 0 "$SUITE/odd_code" calls_it_all
	expect_text recorded.errors '1 could not be armed' 'without a size could not be armed'
	expect_text trace ' starts_with_a_trap'
	orderfile functions trace | sed -n '/^one_byte/,$p' >order
	expect_lines order one_byte_neighbour one_byte loops_to_its_start outer_entry inner_entry \
		passes_hidden_state takes_hidden_state
}

test_summary_counts_unsized_symbols_but_not_those_of_the_c_runtime() {
	expect_status 0 record "$SUITE/small"
	count=$(cat "$SUITE/small_count")
	expect_lines stderr "orderfile: trace: $((count - 1)) of $count functions ran, in 1 module"
	expect_status 0 record "$SUITE/with_bare_label"
	expect_text stderr '; 1 symbol without a size could not be armed'
}

test_code_may_be_moved_in_place_and_a_copy_elsewhere_is_explained() {
	expect_unchanged 0 --module=odd_code "$SUITE/odd_code" moves_its_code
	expect_text trace on_its_own_page
	expect_status 133 record "$SUITE/odd_code" runs_a_copy
	expect_text stderr 'copies its own code'
}

test_trace_names_the_command_and_the_build() {
	mkdir 'my dir'
	cp "$SUITE/with_build_id" 'my dir/app'
	expect_status 0 env PATH="$PWD/my dir:$PATH" orderfile record app executed
	expect_text orderfile.trace 'run app\x20executed order,complete' 'my\x20dir/app 1234abcd -'
	expect_traced_steps stdout orderfile.trace
	[ ! -e orderfile.trace.partial ] || fail 'the partial file is left'
}

test_stripped_program_with_a_debug_file() {
	cp "$SUITE/stripped" processes
	cp "$SUITE/symbols" .
	expect_unchanged 42 --debug-file=symbols ./processes forks
	expect_unchanged 42 --debug-file=symbols --module=processes env ./processes forks
	cp "$SUITE/with_debug_link" processes
	expect_unchanged 42 ./processes forks
}

run_tests "$@"
