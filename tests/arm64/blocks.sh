#!/bin/sh
# record --blocks with real traps. setup_suite runs on the host, where qemu's log is the oracle.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"
# shellcheck source=../support/blocks.sh
. "$ROOT/tests/support/blocks.sh"

setup_suite() {
	copy_sources
	export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
	cxx --target=aarch64-linux-gnu -fuse-ld=lld -no-pie -mbranch-protection=standard \
		-fbasic-block-address-map main.cc sub/other.cc -o app
	expect_blocks_as_emulated ./app b d e f
	rm trace log
}

test_the_blocks_that_ran_are_recorded() {
	expect_status 0 record --blocks "$SUITE/app" b d e f
	expect_same_file stdout "$SUITE/printed"
	recorded_blocks trace >actual
	expect_same_file actual "$SUITE/expected"
}

run_tests "$@"
