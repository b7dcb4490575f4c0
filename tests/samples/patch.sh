#!/bin/sh
# patch and diff against the right answers for Chromium's scripts, and on Apple's own order file.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

CYGPROFILE=$SAMPLES/cygprofile

test_patch_equals_the_2011_script_without_its_faults() {
	expect_status 0 orderfile patch "$CYGPROFILE/original/orderfile-2011.txt" "$CYGPROFILE/bin/release.so"
	cmp stdout "$CYGPROFILE/right/patch-2011.txt"
	head -n 4 stderr >statistics
	expect_lines statistics 'profiled list size: 28' 'symbols found: 24' 'number of addresses: 23' \
		'total_size: 470'
}

test_diff_equals_the_intended_comparison() {
	head -n 1 "$CYGPROFILE/right/compare.tsv" >table
	for second in next-version.txt reversed.txt; do
		orderfile diff --format json "$CYGPROFILE/orders/symbols.txt" "$CYGPROFILE/orders/$second" |
			jq -r --arg second "$second" '["symbols.txt", $second, .common, (.added | length),
				(.removed | length), .rank_difference, "\(.distance * 10000 | round / 100)%",
				.inverted_pairs] | @tsv' >>table
	done
	expect_same_file table "$CYGPROFILE/right/compare.tsv"
}

test_apple_order_file() {
	order=$SAMPLES/orderfiles/libobjc-235.order
	sed 's/^libobjc.o://; /perform:with:with:/d' "$order" >bare
	expect_status 0 orderfile diff --format json "$order" bare
	expect_json stdout '.common == 152 and .removed == ["-[Object perform:with:with:]"] and .added == []'
}

run_tests "$@"
