#!/bin/sh
# record --no-symbols and --skip, which leave some functions unwatched and must say so.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"
# shellcheck source=../support/record_sites.sh
. "$ROOT/tests/support/record_sites.sh"

test_each_linker_and_no_section_headers() {
	for linker in bfd gold lld mold; do
		build inlining -fuse-ld=$linker
		strip inlining -o stripped
		expect_named_later inlining stripped
	done
	llvm-objcopy --strip-sections inlining bare
	expect_named_later inlining bare
}

test_exceptions_in_a_static_program() {
	g++ -O2 -static "$SOURCES/shapes.cpp" -o whole
	strip whole -o stripped
	expect_named_later whole stripped
}

test_debug_file_names_them_too_and_another_build_does_not() {
	build inlining
	objcopy --only-keep-debug inlining inlining.debug
	strip inlining
	record --no-symbols ./inlining >stdout
	expect_status 2 orderfile generate trace
	expect_text stderr 'give the binary with -b'
	expect_status 0 orderfile generate --debug-file inlining.debug trace
	expect_text stdout choose run_thread
	gcc -O1 -pthread "$SOURCES/inlining.c" -o other
	expect_status 2 orderfile generate -b other trace
}

test_function_that_the_tables_lack_is_not_said_never_to_run() {
	echo 'int hidden(void) { return 0; }' >hidden.c
	echo 'int hidden(void); int idle(void) { return 1; } int main(void) { return hidden(); }' >app.c
	gcc -fno-asynchronous-unwind-tables -c hidden.c
	gcc app.c hidden.o -o whole
	strip whole -o stripped
	record --no-symbols ./stripped
	expect_status 0 orderfile coverage -b whole trace
	grep -q '1 function may have run unnoticed.*: hidden$' stderr || fail "$(cat stderr)"
	expect_text stderr 'lower bound'
	expect_no_text stdout 'Never ran'
}

test_refusals() {
	build inlining -s
	expect_status 125 record ./inlining
	expect_text stderr stripped --no-symbols
	expect_status 125 record --no-symbols --inlined ./inlining
	expect_text stderr 'leave out one'
	objcopy -R .eh_frame -R .eh_frame_hdr inlining bare
	expect_status 125 record --no-symbols ./bare
	expect_text stderr 'unwind tables show no function' -fasynchronous-unwind-tables
	build inlining -s -Wl,--build-id=none
	expect_status 125 record --no-symbols ./inlining
	expect_text stderr 'no build id' --build-id
}

test_without_symbols_a_function_is_skipped_by_its_address() {
	cat >app.c <<-'END'
		int checked(void) { return 1; }
		int main(void) { return *(volatile unsigned char *)checked; }
	END
	gcc -Wl,--build-id app.c -o app
	first_byte=0
	./app || first_byte=$?
	expect_status 125 record --no-symbols --skip checked ./app
	expect_text stderr 'give the address'
	address=$(nm app | sed -n 's/^0*\([0-9a-f]*\) T checked$/0x\1/p')
	expect_status "$first_byte" record --no-symbols --skip "$address" ./app
	expect_text stderr '1 skipped'
}

test_skipping_everything_is_named_as_the_cause() {
	echo 'int main(void) { return 1; }' | gcc -x c - -o app
	expect_status 125 record --skip '*' ./app
	expect_text stderr '--skip matches every function'
}

test_skipped_function_keeps_its_bytes_and_is_reported() {
	cat >app.cc <<-'END'
		#include <cstdio>
		static inline __attribute__((always_inline)) int inner(int n) { return n * 3; }
		namespace guard { int checked(int n) { return inner(n) + 1; } }
		int idle() { return 0; }
		int main() {
			for (int i = 0; i < 24; i++) std::printf("%x\n", ((unsigned char *)guard::checked)[i]);
			return guard::checked(0) - 1;
		}
	END
	g++ -g app.cc -o app
	./app >plain
	record --inlined ./app >touched
	! cmp -s touched plain || fail 'the program cannot see a trap'
	expect_status 0 record --inlined --skip 'guard::*' --skip nothing ./app
	expect_same_file stdout plain
	expect_text stderr '--skip nothing matched no function' '1 skipped'
	expect_no_text stderr '--skip guard'
	expect_no_text trace checked
	expect_status 0 orderfile coverage trace
	grep -q '1 function may have run unnoticed.*checked' stderr || fail "$(cat stderr)"
	expect_text stderr 'lower bound'
	expect_no_text stdout 'Never ran'
	g++ -O1 app.cc -o other
	expect_status 0 orderfile coverage -b other trace
	expect_text stderr 'may have run unnoticed'
}

run_tests "$@"
