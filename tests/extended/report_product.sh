#!/bin/sh
# The report's first screen, its figures against real links, and a product of several modules.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/browser.sh
. "$ROOT/tests/support/browser.sh"
# shellcheck source=../support/report_page.sh
. "$ROOT/tests/support/report_page.sh"
# shellcheck source=../support/oracles.sh
. "$ROOT/tests/support/oracles.sh"
# shellcheck source=../support/blocks.sh
. "$ROOT/tests/support/blocks.sh"

# build TREE [ORDER_DIRECTORY]
build() {
	mkdir -p "$1"
	tree=$1
	set -- ${2:+orderfile link --order-dir "$2" --} gcc -fuse-ld=lld
	"$@" -shared -o "$tree/libnet.so" "$SUITE/net.o"
	"$@" -shared -o "$tree/libspare.so" "$SUITE/spare.o"
	"$@" -o "$tree/app" "$SUITE/main.o" "$SUITE/view.o" "-L$tree" -lnet "-Wl,-rpath,\$ORIGIN"
}

setup_suite() {
	part net 64 >net.c
	part view 64 >view.c
	part spare 4 >spare.c
	# shellcheck disable=SC2046
	write_main $(seq -f net_%g 61 -6 1) $(seq -f view_%g 61 -4 1) >main.c
	gcc -O1 -g -fPIC -fcf-protection=none -ffunction-sections -c ./*.c
	build plain
	orderfile record --module "$PWD/plain/*" -o start.trace -- plain/app
	orderfile record --module "$PWD/plain/*" -o short.trace -- plain/app short
	orderfile generate --output-dir orders start.trace
	build ordered orders
	mkdir stale
	for order in app libnet.so; do
		orderfile generate --module "$order" --linker lld start.trace >"$order.names"
		head -n 6 "$order.names" >"stale/$order.order"
	done
	build stale-link stale
}

# pages_in TREE [RUN]: over both modules.
pages_in() {
	orderfile pages --format json -b "$SUITE/$1" "$SUITE/${2:-start}.trace" | jq '.total.traces[0].pages'
}

# real_pages TREE MODULE: for the first run, by nm.
real_pages() {
	pages_by_nm "$SUITE/$1/$2" 4096 "$SUITE/$2.names" | cut -d ' ' -f 1
}

test_first_screen_has_the_gain_of_all_runs_and_modules() {
	before=$(($(pages_in plain) + $(pages_in plain short)))
	after=$(($(pages_in ordered) + $(pages_in ordered short)))
	gain=$(awk "BEGIN { printf \"%.1f%%\", 100 - 100 * $after / $before }")
	set -- "$SUITE/start.trace" "$SUITE/short.trace"
	show -b "$SUITE/ordered" --before "$SUITE/plain" --order-dir "$SUITE/orders" "$@"
	expect_section summary "a run touches $gain fewer pages" 'Over all 2 runs' 'in 2 modules' \
		'(short.trace), and the best' 'real links' 'The order check passed for all 2 modules'
	expect_page 'cells("#layout table", 0)' '["app","libnet.so"]'
	expect_section coverage 'libspare.so 4 0.0%'
	browser_eval 'press("#layout td a", "libnet.so")'
	expect_section layout "Before $(real_pages plain libnet.so) pages" \
		"After $(real_pages ordered libnet.so) pages"
	browser_eval 'press("#coverage td a", "libspare.so")'
	expect_section coverage 'All sources of libspare.so' '4 functions, 4 KiB'

	show --order-dir "$SUITE/orders" "$@"
	expect_section summary "a run would touch $gain fewer pages" 'This is a prediction.' \
		'The order check failed for app and libnet.so'
	show "$@"
	expect_section summary 'would touch' 'best case' 'No order was checked'

	mkdir part && cp "$SUITE/ordered/app" part
	show -b part --order-dir "$SUITE/orders" "$@"
	expect_section summary 'failed for libnet.so' 'leave out libnet.so' 'name the unordered build'
	finish
}

test_pages_with_the_old_order_are_those_of_a_real_link() {
	stale=$(real_pages stale-link app) fresh=$(real_pages ordered app)
	[ "$stale" -gt "$fresh" ]
	set -- --order "$SUITE/orders/app.order" --old-order "$SUITE/stale/app.order" "$SUITE/start.trace"
	show -b "$SUITE/ordered/app" "$@"
	expect_section changes "With the old order $stale pages $fresh with the new"
	mkdir nowhere
	show -b "$SUITE/ordered/app" --root nowhere --before "$SUITE/plain/app" "$@"
	expect_section changes "With the old order $stale pages"
	show -b "$SUITE/ordered/app" --root nowhere "$@"
	expect_section changes 'With the old order Not known'

	show -b "$SUITE/plain/app" --order "$SUITE/stale/app.order" "$SUITE/start.trace"
	expect_section layout "After (predicted) $stale pages"
	tac "$SUITE/stale/app.order" >other.order
	show -b "$SUITE/ordered/app" --order other.order "$SUITE/start.trace"
	expect_section layout "As linked $fresh pages"
	expect_section notes 'seems to be ordered already'

	show -b "$SUITE/ordered" --before "$SUITE/plain" --order-dir "$SUITE/orders" \
		--old-order "$SUITE/stale" "$SUITE/start.trace"
	browser_eval 'press("#changes summary", "libnet.so")'
	browser_until 'all("#changes .figures").length'
	expect_section changes "With the old order $(real_pages stale-link libnet.so) pages"
	finish
}

test_every_order_of_either_directory_is_compared() {
	mkdir old new
	cp "$SUITE"/orders/* old && cp old/app.order new
	printf '%s\n' spare_1 spare_2 .rodata.spare_table >old/libspare.so.order
	show -b "$SUITE/ordered" --order-dir new --old-order old "$SUITE/start.trace"
	expect_page 'all("#changes summary").length' 3
	expect_section changes 'libnet.so: 100.0% of the names' 'libspare.so: 100.0% of the names' 'app: 0.0%'
	browser_eval 'press("#changes summary", "libspare.so")'
	browser_until 'all("#changes .figures").length'
	expect_section changes '2 names removed' '1 name of data removed'
	finish
}

# Nothing in the symbol table tells the two functions called `helper` apart.
test_recorded_build_tells_which_namesake_ran() {
	for side in left right; do
		mkdir "$side"
		echo "static void __attribute__((noinline)) helper(void) { __asm__(\".fill 8000, 1, 0x90\"); }
			void $side(void) { helper(); }" >"$side/util.c"
	done
	write_main left >main.c
	printf '%s\n' main right left >app.order
	for id in sha1 none; do
		set -- main.c left/util.c right/util.c "-Wl,--build-id=$id"
		compile app "$@"
		orderfile record -o app.trace -- ./app
		orderfile coverage --format json app.trace | jq -r '.summary | "\(.covered) of \(.functions)"' >ran
		mv app app.recorded
		compile app "$@" -Wl,--symbol-ordering-file=app.order
		show -b app --before app.recorded app.trace
		expect_section coverage "$(cat ran)"
		expect_section summary 'real links'
		expect_no_text section 'order alone'
	done
	finish
}

test_unproven_is_not_passed_and_the_limits_are_those_of_check() {
	{ cat "$SUITE/orders/app.order" && echo .text.gone; } >app.order
	set -- -b "$SUITE/ordered/app" --order app.order "$SUITE/start.trace"
	show "$@"
	expect_section summary 'The order check passed.' '1 missing'
	show --max-missing 1 "$@"
	expect_section summary 'The order check failed.'
	expect_section check 'the 1% of --max-missing'

	# With no debug information and no map, it is a guess that these stay for want of a section.
	echo 'static void __attribute__((used)) twin(void) {} void idle(void) { twin(); }' >a.c
	echo 'static void __attribute__((used)) twin(void) {} void busy(void) { twin(); }' >b.c
	write_main busy view_9 view_1 >main.c
	gcc -c a.c
	gcc -c -ffunction-sections b.c main.c
	printf '%s\n' main twin >app.order
	orderfile link --order app.order -- gcc -fuse-ld=bfd -o app a.o b.o main.o "$SUITE/view.o"
	orderfile record -o app.trace -- ./app
	expect_status 0 orderfile check --format json app.order app
	expect_json stdout '.passed and (.proven | not)'
	show --order app.order app.trace
	expect_section summary 'The order check is unproven'
	expect_no_text section passed
	expect_section check 'is not proven to follow' 'add --map FILE'
	show --max-misplaced 0 --order app.order app.trace
	expect_section check 'accepts no guess'
	finish
}

test_source_functions_are_counted_as_coverage_counts_them() {
	echo 'template <int N> int __attribute__((noinline)) twice(int x) { return N * x; }
		static inline int inlined(int x) { return x * x + 1; }
		int main(int count, char **) { return count > 5 ? twice<3>(count) : twice<0>(inlined(count)); }' >app.cc
	compile app app.cc
	orderfile record --inlined -o app.trace -- ./app
	orderfile coverage --unit source --format json app.trace >coverage.json
	show --unit source app.trace
	expect_section summary 'of the source functions ran' \
		"$(jq -r '.summary | "\(.covered) of \(.functions)"' coverage.json)"
	expect_page 'cells("#coverage table", 0, 1).filter(name => name.includes("twice")).length' 1
	finish
}

test_measurement_is_shown_with_the_build_that_it_is_of() {
	orderfile measure --warm-only --runs 3 --format json -o real.json "$SUITE/plain" "$SUITE/ordered" -- app
	jq '.result = "a gain" | .advice = ["</script><b>"] | .warm[].change = "same" |
		.warm.wall_seconds |= (.before.median = 0.2 | .after.median = 0.05 | .change = "better")' \
		real.json | sed '1s/^/\xef\xbb\xbf/; s/$/\r/' >measured.json
	show -b "$SUITE/ordered" --before "$SUITE/plain" --measurement measured.json "$SUITE/start.trace"
	expect_section summary 'Real starts show a gain. Wall time, warm start: 200.00 ms to 50.00 ms.'
	expect_section measurement 'median of 3 starts' '−75.0%' '</script><b>' 'Peak resident memory'
	show -b "$SUITE/stale-link" --before "$SUITE/plain" --measurement measured.json "$SUITE/start.trace"
	expect_section summary 'The measurement is of another build'
	finish

	for damage in '.format = "x"' '.version = 2' 'del(.warm)' '.warm.wall_seconds.after = 1' '[.]'; do
		jq "$damage" real.json >bad.json
		expect_status 2 orderfile report --measurement bad.json "$SUITE/start.trace"
		expect_text stderr bad.json measurement
	done
}

test_blocks_are_counted_as_pages_counts_them_and_their_split_is_checked() {
	copy_sources
	cxx -fbasic-block-address-map -fuse-ld=lld main.cc sub/other.cc -o mapped
	train ./mapped a
	set -- --page-size 64 --order order --blocks blocks trace
	orderfile pages --format json "$@" | jq '.traces[0] | .blocks + {floor}' >counted.json
	expect_json counted.json '.limit < .floor and .pages < .linked_pages'
	show "$@"
	expect_section summary "By basic blocks, a run would touch $(jq .pages counted.json) pages" \
		'are split as the block list says'
	expect_section blocks-and-data 'Limit Floor Before After' \
		"$(jq -r '"trace \(.limit) \(.floor) \(.linked_pages) \(.pages)"' counted.json)"
	expect_section check 'not split as listed'

	split_app -fuse-ld=lld main.cc sub/other.cc
	show -b app --before mapped "$@"
	expect_section summary 'The order check passed' "By basic blocks, a run touches $(
		orderfile pages --format json --page-size 64 -b app trace | jq '.traces[0].blocks.pages') pages"
	finish
}

test_data_is_counted_as_pages_counts_it_and_its_order_is_checked() {
	compile app -fdata-sections "$PROGRAMS/data/tables.c"
	orderfile record --data -o app.trace ./app >output
	orderfile generate -o app.order app.trace
	show --order app.order app.trace
	expect_section blocks-and-data "$(orderfile pages --format json --order app.order app.trace |
		jq -r '.data | "\(.section_pages) \(.traces[0].pages) \(.traces[0].span) ≤ \(.gathered_pages)"')"
	expect_section summary "$(orderfile check --format json app.order app |
		jq -r '.data | "\(.placed) of \(.listed) data objects"')"
	expect_section check 'misplaced in the data' hot_large
	finish
}

test_options_for_a_binary_and_for_a_build_do_not_mix() {
	expect_status 2 orderfile report -b "$SUITE/plain" --order "$SUITE/orders/app.order" "$SUITE/start.trace"
	expect_text stderr '--order is for one binary'
	expect_status 2 orderfile report --max-misplaced 0 "$SUITE/start.trace"
	expect_text stderr 'add --order'
	mkdir empty
	for option in --order-dir -b --before; do
		expect_status 2 orderfile report "$option" empty "$SUITE/start.trace"
		expect_text stderr empty
	done
}

run_tests "$@"
