#!/bin/sh
# Reading the code and the source lines of binaries for 64-bit ARM.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"
# shellcheck source=../support/drift.sh
. "$ROOT/tests/support/drift.sh"

UNITS=10

test_source_lines() {
	build_c app aarch64-linux-gnu-gcc -g
	expect_positions_agree app
}

test_aarch64_code_is_compared_too() {
	build_lto_pair aarch64-linux-gnu-gcc -flto
	# The `finish` of unit 2 is the one function with the constant 702.
	for build in old new; do
		aarch64-linux-gnu-objdump -d "$build" |
			awk '/^[0-9a-f]+ </ { name = $2 } /#0x2be/ { print name }' | tr -d '<>:' >"$build.name"
	done
	expect_text old.name finish.lto_priv
	cmp -s old.name new.name && fail 'the numbers did not change'
	expect_status 0 orderfile patch --old-binary old old.name new
	expect_lines stdout ".text.$(cat new.name)" ''
}

run_tests "$@"
