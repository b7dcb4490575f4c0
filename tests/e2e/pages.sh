#!/bin/sh
# `pages`, against nm and against real links.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/oracles.sh
. "$ROOT/tests/support/oracles.sh"
# shellcheck source=../support/ordering.sh
. "$ROOT/tests/support/ordering.sh"

setup_suite() {
	compile_program
	link_program app
	# shellcheck disable=SC2046
	{
		record_calls sparse.trace $(seq 897 -10 7) $(seq 0 9 899)
		record_calls twin.trace 3 1000 500 107 800
		record_calls shared.trace $(seq 0 9 899) $(seq 900 11 999)
	}
	record_calls few.trace 5 600
	for name in sparse twin shared; do
		orderfile generate "$name.trace" -o "$name.order"
	done
}

test_pages_and_floor_agree_with_nm() {
	orderfile functions "$SUITE/sparse.trace" >names
	orderfile pages --format json "$SUITE/sparse.trace" >default.json
	expect_equal "$(jq -r '.traces[0] | "\(.pages) \(.floor)"' default.json)" \
		"$(pages_by_nm "$SUITE/app" 4096 names)"
	for size in 4096 16384 65536; do
		expect_equal "$(jq -r ".traces[0].page_sizes[] | select(.page_size == $size) |
			\"\(.pages) \(.floor)\"" default.json)" "$(pages_by_nm "$SUITE/app" "$size" names)"
	done
	orderfile pages --format json --page-size 1K "$SUITE/sparse.trace" >small.json
	expect_equal "$(jq -r '.traces[0] | "\(.pages) \(.floor)"' small.json)" \
		"$(pages_by_nm "$SUITE/app" 1024 names)"
}

test_each_run_has_an_entry() {
	orderfile pages --format json "$SUITE/few.trace" "$SUITE/sparse.trace" >pages.json
	expect_json pages.json '.traces | length == 2 and .[0].functions == 4 and .[0].floor == 1 and
		.[1].pages > 3 * .[1].floor and (.[1].trace | endswith("sparse.trace"))'
}

# expect_prediction LINKER NAME [OPTION...]: it is within 2% of a real link, at a page size so
# small that a wrong alignment shows.
expect_prediction() {
	linker=$1
	name=$2
	shift 2
	link_program plain -fuse-ld="$linker" -Wl,-Map,plain.map
	orderfile link --order "$SUITE/$name.order" --quiet --max-misplaced 100 -- \
		gcc -fuse-ld="$linker" -o ordered "$SUITE"/[dlos]*.o "$SUITE/table.o"
	orderfile pages --format json --page-size 256 -b plain --order "$SUITE/$name.order" "$@" \
		"$SUITE/$name.trace" >predicted.json
	orderfile pages --format json --page-size 256 -b ordered "$SUITE/$name.trace" >real.json
	predicted=$(jq '.traces[0].pages' predicted.json)
	real=$(jq '.traces[0].pages' real.json)
	expect_true "$predicted <= 1.02 * $real && $predicted >= 0.98 * $real"
}

test_prediction_matches_each_linker() {
	for each in bfd gold lld; do
		expect_prediction "$each" sparse
		expect_json real.json '.traces[0].page_sizes[0] | .pages <= 1.1 * .floor'
		expect_json predicted.json '.traces[0].page_sizes[0] | .linked_pages > 3 * .pages'
	done
}

test_prediction_with_a_map_leaves_a_shared_section_in_place() {
	for each in bfd gold lld; do
		expect_prediction "$each" shared --map plain.map
	done
	expect_status 0 orderfile pages -b plain --order "$SUITE/shared.order" --map plain.map \
		"$SUITE/shared.trace"
	expect_text stderr '10 of its functions cannot move'
	expect_true "$(mean_ratio -b ordered "$SUITE/shared.trace") > \
		1.2 * $(mean_ratio --order "$SUITE/shared.order" "$SUITE/shared.trace")"
}

test_static_c_library_calls_for_a_map() {
	link_program static -static -Wl,-Map,static.map
	orderfile record -o static.trace -- ./static 1 500
	orderfile generate static.trace -o static.order
	expect_status 0 orderfile pages --order static.order static.trace
	expect_text stderr 'static glibc' --map
	expect_status 0 orderfile pages --order static.order --map static.map static.trace
	expect_no_text stderr 'static glibc'
	expect_no_text stdout assumes
}

test_prediction_moves_a_namesake_that_did_not_run() {
	orderfile generate --linker lld "$SUITE/twin.trace" -o symbols
	link_program plain -fuse-ld=lld
	link_program ordered -fuse-ld=lld -Wl,--symbol-ordering-file,symbols
	real=$(mean_ratio -b ordered "$SUITE/twin.trace")
	expect_equal "$(mean_ratio -b plain --order "$SUITE/twin.order" "$SUITE/twin.trace")" "$real"
	expect_true "$real > 1"
}

test_text_shows_the_sizes_and_both_maps() {
	expect_status 0 orderfile pages --order "$SUITE/sparse.order" "$SUITE/sparse.trace"
	expect_text stdout '4 KiB' '16 KiB' '64 KiB' floor predicted 'As linked' 'Predicted for'
	orderfile pages --format json --order "$SUITE/sparse.order" "$SUITE/sparse.trace" >pages.json
	sed -n '/^Predicted/,$p' stdout | grep -E '^  [.#]+$' | tr -d ' \n' >map
	expect_equal "$(tr -d . <map | wc -c)" "$(jq '.traces[0].pages' pages.json)"
	expect_equal "$(wc -c <map)" "$(jq .code_pages pages.json)"
	grep -qE '^\.?#+\.+$' map || fail "the touched pages are not together: $(cat map)"
}

test_an_nm_listing_stands_in_for_the_binary() {
	nm -S -n "$SUITE/app" >app.nm
	expect_equal "$(mean_ratio -b app.nm "$SUITE/sparse.trace")" "$(mean_ratio "$SUITE/sparse.trace")"
	expect_true "$(mean_ratio -b app.nm --order "$SUITE/sparse.order" "$SUITE/sparse.trace") < 1.1"
}

test_bad_requests_say_what_to_do() {
	expect_status 2 orderfile pages --page-size 5000 "$SUITE/few.trace"
	expect_text stderr 5000 'power of two'
	echo stranger >other.order
	expect_status 2 orderfile pages --order other.order "$SUITE/few.trace"
	expect_text stderr other.order 'names no function'
	expect_status 2 orderfile pages --map app.map "$SUITE/few.trace"
	expect_text stderr --order
	cp "$SUITE/app" gone
	orderfile record -o gone.trace -- ./gone 1
	rm gone
	expect_status 2 orderfile pages gone.trace
	expect_text stderr gone -b
}

run_tests "$@"
