#!/bin/sh
# Coverage, source lines and nm listings, against the reference samples.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"

CYGPROFILE=$SAMPLES/cygprofile

test_cygprofile_never_run_set_and_totals() {
	nm -S -n "$CYGPROFILE/bin/traced-gold.so" >listing
	for binary in "$CYGPROFILE/bin/traced-gold.so" listing; do
		expect_status 0 orderfile coverage --format json -b "$binary" "$CYGPROFILE/logs-2011"
		jq -r '.functions[] | select(.covered | not) |
			[.address, .size, (.aliases | join(","))] | @tsv' stdout >actual
		grep -v '\.cold' "$CYGPROFILE/right/unreached-2011.tsv" >expected
		expect_same_file actual expected
		expect_equal "$(jq -r '.summary | [.[]] | @tsv' stdout)" \
			"$(tail -n 1 "$CYGPROFILE/right/coverage.tsv" | cut -f 3-)"
	done
}

test_cygprofile_source_lines() {
	expect_status 0 orderfile functions --lines -b "$CYGPROFILE/bin/traced-gold.so" \
		"$CYGPROFILE/logs-2011"
	cut -f 2 stdout | sort >actual
	cut -f 3 "$CYGPROFILE/original/lineize-2011.txt" | cut -d : -f 2,3 | sort >expected
	expect_same_file actual expected
}

test_emulator_never_run_sets() {
	for trace in "$SAMPLES"/qtrace/*/trace-v*; do
		case=${trace%/*}
		awk -F '\t' -v kernel="$case/vmlinux" '$1 == "-" && $7 != ".plt" {
			print $5 == "(kernel)" ? kernel : $5, $6 }' "$case/truth.tsv" | sort >expected
		expect_status 0 orderfile coverage --format json -r "$case/root" "$trace" "$case/vmlinux"
		jq -r '.functions[] | select(.covered | not) | "\(.module) \(.address)"' stdout |
			sort >actual
		expect_same_file actual expected
	done
}

test_emulator_layout_is_the_original_less_what_is_no_function_or_ran() {
	results=$PWD
	cd "$SAMPLES/qtrace/native"
	orderfile coverage --format qtools -r root trace-v1 vmlinux >"$results/actual"
	grep -v '^. (\|^  _start ' expected/v1/coverage.txt >"$results/expected"
	expect_same_file "$results/actual" "$results/expected"
}

test_listings_give_the_functions_of_their_binary() {
	coverage_json "$SAMPLES/other-inputs/bin/demo" >expected.json
	for listing in "$SAMPLES"/other-inputs/nm/*; do
		case $listing in
		*demangled*) shape='.functions[] | [.address, .size]' ;;
		*) shape='.functions[] | [.address, .size, .aliases]' ;;
		esac
		jq -c "$shape" expected.json >expected
		coverage_json "$listing" | jq -c "$shape" >actual
		expect_same_file actual expected
	done
}

run_tests "$@"
