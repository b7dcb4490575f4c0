#!/bin/sh
# Real cold and warm starts. Only counters are asserted, never times.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# The system's temporary directory may be in memory, where no start is cold.
TMPDIR=$BUILD
export TMPDIR

# 16 functions that run, with 4 MiB that do not after each: too far apart for read-ahead.
setup_suite() {
	for i in $(seq 16); do
		echo "int hot$i(int x) { return x + $i; }"
		echo "void cold$i(void) { __asm__(\".skip 4 << 20, 0x90\"); }"
	done >wide.c
	{
		echo 'int work(void) { int x = 0;'
		seq -f 'x = hot%g(x);' 16
		echo 'return x != 136; }'
	} >>wide.c
	seq -f 'hot%g' 16 >wide.order
	echo 'int work(void); int main(int count) { return work() + count - 1; }' >main.c
	cc -fPIC -ffunction-sections -c wide.c main.c
	mkdir before after
	order=-Wl,--symbol-ordering-file=wide.order
	cc -fuse-ld=lld main.o wide.o -o before/whole
	cc -fuse-ld=lld main.o wide.o -o after/whole "$order"
	cc -fuse-ld=lld -shared wide.o -o before/libwide.so
	cc -fuse-ld=lld -shared wide.o -o after/libwide.so "$order"
	for build in before after; do
		cc main.o -L$build -lwide -Wl,-rpath,"$PWD/$build" -o $build/app
	done
	rm wide.o
}

FEWER_READS='.cold.bytes_read | .change == "better" and .after.median < .before.median / 2'

test_ordered_program_reads_less() {
	expect_status 0 orderfile measure --runs 3 --format json "$SUITE/before/whole" "$SUITE/after/whole"
	expect_json stdout "$FEWER_READS"
	expect_json stdout '.gain and .warm.major_faults.after.median == 0'
	expect_json stdout '.sections[] | select(.name == ".text") | .after < .before / 2'
}

test_two_builds_of_a_library() {
	expect_status 0 orderfile measure --runs 3 --format json --module libwide.so \
		"$SUITE/before/libwide.so" "$SUITE/after/libwide.so" -- "$SUITE/before/app"
	expect_json stdout "$FEWER_READS"
}

test_two_programs_with_their_own_library() {
	expect_status 0 orderfile measure --runs 3 --format json --module 'libwide*' \
		"$SUITE/before/app" "$SUITE/after/app"
	expect_json stdout "$FEWER_READS"
	expect_json stdout '.after | endswith("/after/libwide.so")'
}

test_library_that_the_command_does_not_load_is_an_error() {
	expect_status 2 orderfile measure --module libother.so "$SUITE/before/libwide.so" \
		"$SUITE/after/libwide.so" -- true
	expect_text stderr libwide.so 'did not load it'
	set -- --warm-only --runs 3 --module libwide.so "$SUITE/before/libwide.so" "$SUITE/after/libwide.so"
	expect_status 2 orderfile measure "$@" -- true
	expect_text stderr libwide.so 'did not load it'
	expect_status 0 orderfile measure "$@" -- "$SUITE/before/app"
}

test_small_stripped_program_has_no_measurable_gain() {
	echo 'int main(void) { return 0; }' | cc -s -x c - -o one
	cp one two
	expect_status 0 orderfile measure --runs 3 one two
	expect_text stdout 'Cold start' 'Warm start' 'Result: no measurable gain' read-ahead
}

test_builds_that_end_differently_are_not_compared() {
	echo 'int main(int count) { return count == 3; }' | cc -x c - -o one
	echo 'int main(void) { return 0; }' | cc -x c - -o two
	expect_status 2 orderfile measure one two -- a b
	expect_text stderr 'two: the run exited with status 0' 'one with 1'
}

test_file_that_stays_in_the_cache_is_not_called_cold() {
	cp "$(command -v sleep)" one
	cp one two
	./one 600 &
	holder=$!
	trap 'kill $holder' EXIT
	await grep -q '(one) S' "/proc/$holder/stat"
	expect_status 2 orderfile measure one two -- 0
	expect_text stderr 'one: ' 'did not leave the page cache' --warm-only
	expect_status 0 orderfile measure --warm-only --runs 3 --format json one two -- 0
	expect_json stdout '.cold == null and .warm.resident_bytes.before.median > 0'
}

test_programs_that_load_the_same_library_file_are_refused() {
	echo 'void part(void) {}' | gcc -shared -fPIC -x c - -o libpart.so
	echo 'void part(void); int main(void) { part(); }' >main.c
	gcc main.c -L. -lpart -Wl,-rpath,"$PWD" -o before
	cp before after
	expect_status 2 orderfile measure --warm-only --module libpart.so before after
	expect_text stderr 'both programs load this one file'
}

run_tests "$@"
