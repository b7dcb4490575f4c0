#!/bin/sh
# Code that clang 19 puts in .ltext, where no linker orders it.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/proof.sh
. "$ROOT/tests/support/proof.sh"

setup_suite() {
	prepare_own_code
}

test_large_code_model_is_named_and_gains_nothing() {
	clang-19 -O1 -ffunction-sections -mcmodel=large -c "$SUITE/own.c" "$SUITE/main.c"
	for linker in $LINKERS; do
		set -- clang-19 -fuse-ld="$linker" main.o own.o -o app
		expect_status 1 orderfile link --order "$SUITE/own.order" -- "$@"
		expect_text stderr .ltext -mcmodel
		"$@"
		expect_status 1 orderfile check "$SUITE/own.order" app
		expect_text stderr .ltext -mcmodel
		head -n 20 "$SUITE/own.order" >ran
		expect_status 0 orderfile pages --format json --page-size 64 -b app --order ran ran
		expect_json stdout '.traces[0] | .pages == .linked_pages and .pages > .floor'
		expect_text stderr -mcmodel
	done
}

run_tests "$@"
