#!/bin/sh
# Every allocation of every command that only reads and writes files, failed in turn.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/faults.sh
. "$ROOT/tests/support/faults.sh"

STORED=$ROOT/tests/data/format-1.trace

setup_suite() {
	cat >app.c <<-'END'
		int unused(void) { return 1; }
		int second(void) { return 0; }
		int first(void) { return second(); }
		int main(int count) { return count > 1 ? second() : first(); }
	END
	cc -g -ffunction-sections app.c -o app -Wl,-Map,app.map
	orderfile record -o one.trace -- ./app
	orderfile record -o two.trace -- ./app again
	orderfile generate one.trace -o one.order
	printf 'main\nsecond.part.0\nunused\nfirst\n' >two.order
	orderfile link --order one.order -- cc -ffunction-sections app.c -o ordered
	orderfile coverage --format json two.trace -o baseline.json
	nm -S app >app.nm
}

test_functions() {
	expect_survival functions --lines "$SUITE/one.trace"
	expect_survival functions -b "$SUITE/app.nm" "$SUITE/one.trace"
}

test_trace_with_details() {
	expect_survival generate --module app "$ROOT/tests/data/format-2.trace"
}

test_generate() {
	expect_survival generate "$SUITE/one.trace" "$SUITE/two.trace"
	expect_survival generate --linker bfd --map "$SUITE/app.map" -b "$SUITE/app" "$SUITE/one.trace"
	expect_survival generate --algorithm c3 "$STORED"
}

test_check_and_pages() {
	expect_survival check "$SUITE/one.order" "$SUITE/ordered"
	expect_survival pages --order "$SUITE/one.order" "$SUITE/one.trace"
}

test_patch_and_diff() {
	expect_survival patch --old-binary "$SUITE/app" "$SUITE/two.order" "$SUITE/ordered"
	expect_survival diff --old-binary "$SUITE/app" --new-binary "$SUITE/ordered" \
		"$SUITE/one.order" "$SUITE/two.order"
}

test_whole_builds() {
	mkdir old new
	cp "$SUITE/app" old/app
	cp "$SUITE/ordered" new/app
	orderfile generate --output-dir orders "$SUITE/one.trace"
	expect_survival check --order-dir orders new
	expect_survival pages --order-dir orders -b new "$SUITE/one.trace"
	expect_survival patch --order-dir orders --output-dir patched --old-binary old new
	expect_survival diff orders patched
}

test_coverage_and_report() {
	expect_survival coverage --format json --baseline "$SUITE/baseline.json" "$SUITE/one.trace"
	expect_survival report --order "$SUITE/one.order" "$SUITE/one.trace"
}

test_report_of_a_whole_build() {
	mkdir old new
	cp "$SUITE/app" old/app
	cp "$SUITE/ordered" new/app
	orderfile generate --output-dir orders "$SUITE/one.trace"
	orderfile measure --warm-only --runs 3 --format json -o measured.json old/app new/app
	expect_survival report -b new --before old --order-dir orders --old-order orders \
		--measurement measured.json "$SUITE/one.trace"
}

test_coverage_of_a_tree_by_source_function() {
	gcc -g "$SUITE/app.c" -o shipped -Wl,--build-id=uuid
	set -- --shipped shipped --unit source --remap "$SUITE=src"
	orderfile coverage "$@" --format json -o old.json "$SUITE/one.trace"
	echo first >flaky
	expect_survival coverage "$@" --baseline old.json --flaky flaky --fail-on-regression \
		--format cobertura "$SUITE/two.trace"
}

run_tests "$@"
