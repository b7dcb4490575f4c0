#!/bin/sh
# Since 2.44, GNU ld reads a backslash in a response file otherwise than its elders.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/differential.sh
. "$ROOT/tests/support/differential.sh"

test_backslashes_mean_what_the_linker_takes_them_for() {
	mkdir inputs
	(cd inputs && prepare_app)
	printf '%s\n' "-shared -rpath '/a\\b' \\" '-s -rpath "/c\d" app.o parts.o' >inputs/arguments
	expect_same_as_plain "$CONDA_TOOLS"/bin/*-ld.bfd @arguments -o out
	expect_text ordered.description '/a\b:/c\d'
}

run_tests "$@"
