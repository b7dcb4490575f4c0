#!/bin/sh
# record --inlined and --no-symbols on ARM programs, under qemu.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"
# shellcheck source=../support/record_sites.sh
. "$ROOT/tests/support/record_sites.sh"

test_false_claims_about_aarch64_code() {
	expect_only_true_claims_trapped 'aarch64-linux-gnu-gcc -static' qemu-aarch64
}

test_stripped_aarch64_and_thumb_programs() {
	aarch64-linux-gnu-gcc -O2 -pthread "$SOURCES/inlining.c" -o whole
	aarch64-linux-gnu-strip whole -o stripped
	export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
	expect_named_later whole stripped qemu-aarch64

	# The linker joins neighbours that unwind alike, unless it is told not to.
	clang --target=thumbv7-linux-gnueabihf -fuse-ld=lld -funwind-tables -nostdlib -static \
		-Wl,--no-merge-exidx-entries,--build-id -x c - -o whole <<-'END'
			void last(void) {}
			void idle(void) {}
			void first(void) { last(); }
			void __aeabi_unwind_cpp_pr0(void) {}
			void _start(void) { first(); __asm__("mov r0, 0; mov r7, 1; svc 0"); }
		END
	llvm-strip whole -o stripped
	record --no-symbols qemu-arm ./stripped
	orderfile functions -b whole trace >actual
	expect_lines actual _start first last
}

run_tests "$@"
