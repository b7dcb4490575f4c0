#!/bin/sh
# Decay in bytes, and the gate on it.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# listing FILE NAME[,ALIAS...]=SIZE...
listing() {
	listing_file=$1
	shift
	printf '%s\n' "$@" | awk -F = '{
		count = split($1, names, ",")
		for (i = 1; i <= count; i++) printf "%016x %016x t %s\n", 4096 * NR, $2, names[i]
	}' >"$listing_file"
}

# expect_bytes 'OLD MISSING UNSIZED'
expect_bytes() {
	expect_status 0 orderfile patch --format json --old-binary old order new
	expect_equal "$(jq -r '.summary | "\(.old_bytes) \(.missing_bytes) \(.missing_unsized)"' stdout)" "$1"
}

test_one_large_function_fails_the_gate_on_bytes_alone() {
	listing old a=20 b=30 c=50 large=400 unlisted=999
	listing new a=900 b=900 c=900
	printf '%s\n' a b c large >order
	expect_bytes '500 400 0'
	expect_status 0 orderfile patch --old-binary old --max-missing 25 --max-missing-bytes 80 order new
	expect_equal "$(tail -n 1 stderr)" 'missing: 25.0% of the names, 80.0% of the bytes (400 of 500)'
	expect_status 1 orderfile patch --old-binary old --max-missing-bytes 79 order new -o patched
	expect_text stderr '400 of its 500 bytes (80.0%)'
	[ ! -e patched ] || fail 'an order file was written'
}

test_a_function_counts_once_and_stays_under_any_of_its_names() {
	listing old a,a2=10 b,b2=20 twin=100 twin=200 f.isra.0=1
	listing new a2=10 f.isra.1=1
	printf '%s\n' a a2 b b2 b twin f.isra.0 >order
	expect_bytes '331 320 0'
}

test_a_name_of_unknown_size_never_makes_a_pass() {
	listing new a=10
	printf '%s\n' a large >order
	for known in other a; do
		listing old "$known=10"
		expect_status 1 orderfile patch --old-binary old --max-missing-bytes 99 order new
		expect_text stderr "no size for 1 missing name, such as 'large'"
	done
	expect_bytes '10 0 1'
}

test_the_gate_needs_the_old_binary() {
	listing new a=10
	echo a >order
	for command in 'patch order new' 'check order new' 'link --order order -- true'; do
		# shellcheck disable=SC2086
		expect_status 2 orderfile "${command%% *}" --max-missing-bytes 100 ${command#* }
		expect_text stderr 'add --old-binary'
	done
}

run_tests "$@"
