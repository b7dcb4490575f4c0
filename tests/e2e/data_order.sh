#!/bin/sh
# Data lines, from generate to link, check, patch, diff and pages.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/faults.sh
. "$ROOT/tests/support/faults.sh"

SOURCE=$PROGRAMS/data/tables.c
SPLIT='-O2 -ffunction-sections -fdata-sections'

# prepare NAME COMPILER FLAG...: makes NAME.o, NAME, NAME.trace and NAME.order.
prepare() {
	name=$1 compiler=$2
	shift 2
	"$compiler" "$@" -c -o "$name.o" "$SOURCE"
	"$compiler" "$@" -o "$name" "$name.o"
	orderfile record --data -o "$name.trace" "./$name" >"$name.output"
	orderfile generate -o "$name.order" "$name.trace"
}

setup_suite() {
	# Linked first, it comes ahead of any jump table or string that the order leaves behind.
	echo '_Alignas(4096) const char cold_first[128 << 10] = {1};' >first.c
	gcc -fdata-sections -c first.c
	# shellcheck disable=SC2086
	prepare gcc gcc $SPLIT && prepare clang clang $SPLIT && prepare next gcc $SPLIT -DNEXT
}

# expect_gathered BINARY: a run touches nothing from its first cold table on, by a new recording.
expect_gathered() {
	orderfile record --data -o again.trace "./$1" >output
	expect_same_file output "$SUITE/gcc.output"
	cold=$((0x$(nm -n "$1" | awk '$3 ~ /^cold_/ { print $1; exit }')))
	grep '^data ' again.trace >touched
	while read -r _ _ address bytes; do
		[ $((address + bytes)) -le "$cold" ] ||
			fail "$1 touches $address, behind its first cold table" "$(nm -n "$1" | grep -i ' r ')"
	done <touched
}

test_generate_lists_what_was_touched_from_small_to_large() {
	grep '^\.rodata' "$SUITE/gcc.order" | sed 's/\.[0-9]*$//' >lines
	expect_lines lines .rodata.hot_local .rodata.hot_static .rodata.hot_gone .rodata.hot_large
	orderfile record -o plain.trace "$SUITE/gcc" >/dev/null
	orderfile generate -o plain.order plain.trace
	grep -v '^\.rodata' "$SUITE/gcc.order" >code.order
	expect_same_file code.order plain.order
}

test_data_that_more_runs_touch_comes_first() {
	orderfile record --data -o other.trace "$SUITE/gcc" cold >/dev/null
	orderfile generate "$SUITE/gcc.trace" other.trace | grep '^\.rodata' | tail -n 6 >lines
	expect_lines lines .rodata.hot_large .rodata.cold_a .rodata.cold_b .rodata.cold_c .rodata.cold_d .rodata.cold_e
}

test_every_linker_gathers_all_that_is_touched_in_one_link() {
	for compiler in gcc clang; do
		for linker in bfd gold lld; do
			expect_status 0 orderfile link --order "$SUITE/$compiler.order" -- \
				"$compiler" "-fuse-ld=$linker" "$SUITE/first.o" "$SUITE/$compiler.o" -o app
			expect_no_text stderr 'linking again' warning
			expect_gathered app
			expect_equal "$(readelf -SW app | grep -c ' \.rodata')" 1
			expect_status 0 orderfile check --format json "$SUITE/$compiler.order" app
			expect_json stdout '.proven and .data.placed == 4 and .data.listed == 4'
		done
	done
}

# Each name in its script costs lld a pass over all sections.
test_lld_is_told_only_of_jump_tables_that_exist() {
	cat >gcc <<-'END'
		#!/bin/sh
		for word; do
			case $word in */data.ld) cp "$word" script ;; esac
		done
		exec gcc "$@"
	END
	chmod +x gcc
	ar rc libtables.a "$SUITE/gcc.o"
	gcc -shared "$SUITE/first.o" -o libfirst.so
	echo 'INPUT(libtables.a)' >inputs.ld
	orderfile link --order "$SUITE/gcc.order" -- ./gcc -fuse-ld=lld libtables.a inputs.ld \
		-L. -l:libfirst.so libfirst.so -o app
	grep -o '".*"' script >tables
	expect_lines tables '".rodata.with_switch"'
}

test_sources_lto_and_static_links() {
	for flags in '-fuse-ld=lld' '-flto' '-static'; do
		# shellcheck disable=SC2086
		prepare app gcc $SPLIT "$flags"
		# shellcheck disable=SC2086
		orderfile link --order app.order -- gcc $SPLIT "$flags" "$SUITE/first.o" "$SOURCE" -o ordered
		orderfile check app.order ordered >verdict
		expect_text verdict 'Data: 4 of 4 objects in place'
		[ "$flags" = -static ] || expect_gathered ordered
	done
}

test_linkers_own_files_work_and_are_read_back() {
	orderfile generate --linker bfd -o order.ld "$SUITE/gcc.trace"
	orderfile generate --linker gold -o order.gold "$SUITE/gcc.trace"
	gcc "$SUITE/first.o" "$SUITE/gcc.o" -Wl,-T,order.ld -o bfd
	gcc "$SUITE/first.o" "$SUITE/gcc.o" -fuse-ld=gold -Wl,--section-ordering-file,order.gold -o gold
	for pair in order.ld:bfd order.gold:gold; do
		expect_gathered "${pair#*:}"
		expect_status 0 orderfile check --format json "${pair%:*}" "${pair#*:}"
		expect_json stdout '.missing == 0 and .data.placed == 4 and .data.listed == 4'
	done
	expect_status 0 orderfile generate --linker lld "$SUITE/gcc.trace"
	expect_text stdout hot_large
	expect_text stderr 'cannot move jump tables'
}

test_check_fails_if_only_the_code_is_ordered() {
	grep -v '^\.rodata' "$SUITE/gcc.order" >code.order
	orderfile link --order code.order -- gcc "$SUITE/gcc.o" -o app
	expect_status 0 orderfile check --format json code.order app
	expect_json stdout 'has("data") | not'
	expect_status 1 orderfile check "$SUITE/gcc.order" app
	expect_text stdout 'fails the check' hot_large 'behind data that is not listed'
}

test_link_fails_without_data_sections() {
	gcc -O2 -ffunction-sections -c -o app.o "$SOURCE"
	for linker in bfd gold lld; do
		expect_status 1 orderfile link --order "$SUITE/gcc.order" -- gcc "-fuse-ld=$linker" app.o -o app
		expect_text stderr 'compile with -fdata-sections' 'in .rodata of app.o'
		[ ! -e app ] || fail 'a failed link left its output'
	done
}

test_names_survive_a_rebuild() {
	old=$(grep hot_local "$SUITE/gcc.order")
	sed "s/$old/.rodata.hot_local.77/" "$SUITE/gcc.order" >old.order
	for linker in bfd lld; do
		expect_status 0 orderfile link --order old.order -- gcc "-fuse-ld=$linker" "$SUITE/next.o" -o app
		expect_no_text stderr 'linking again'
		expect_status 0 orderfile check --format json old.order app
		expect_json stdout '.data.placed == 3 and .data.problems[0].name == "hot_gone"'
	done
	expect_status 1 orderfile check --max-missing 0 old.order app
	expect_status 0 orderfile patch old.order "$SUITE/next" -o new.order
	expect_text stderr 'gone (data): hot_gone'
	expect_text new.order "$(grep hot_local "$SUITE/next.order")"
	expect_no_text new.order hot_gone
	expect_status 1 orderfile patch --max-missing 0 old.order "$SUITE/next"
	expect_status 0 orderfile diff --format json old.order new.order
	expect_json stdout '.churn_percent == 0 and .data == {old_names: 4, new_names: 3, added: [], removed: ["hot_gone"]}'
}

test_generate_needs_the_recorded_build() {
	cp "$SUITE/gcc" app
	orderfile record --data -o trace ./app >/dev/null
	mv app kept
	expect_status 0 orderfile generate -b "$SUITE/next" trace
	expect_no_text stdout .rodata
	expect_text stderr 'the order lists no data'
	expect_status 0 orderfile generate -b "$SUITE/next" --old-binary kept trace
	expect_text stdout .rodata.hot_large
}

test_symbols_of_data_in_a_list_for_lld() {
	echo 'int counter[2000] = {1}, total[2000] = {2};' >counters.c
	gcc -fdata-sections -c counters.c
	printf '%s\r\n' main with_local with_switch cold_c total hot_static >list
	for linker in lld bfd gold; do
		orderfile link --order list -- gcc "-fuse-ld=$linker" "$SUITE/gcc.o" counters.o -o "$linker"
		nm -n "$linker" | awk '$3 ~ /^(cold|hot)_/ { print $3 }' | head -n 2 >first
		expect_lines first cold_c hot_static
		expect_status 0 orderfile check --format json list "$linker"
		expect_json stdout '.missing == 0 and .data.placed == 2 and .data.immovable == 1'
	done
	nm -n lld | awk '$3 ~ /^(counter|total)$/ { print $3 }' >writable
	expect_lines writable total counter
	expect_status 0 orderfile patch --linker lld list lld
	expect_lines stdout main with_local with_switch cold_c total hot_static
}

test_pages_predicts_what_a_link_gathers() {
	expect_status 0 orderfile pages --format json --order "$SUITE/gcc.order" "$SUITE/gcc.trace"
	touched=$(awk '$1 == "data" { sum += $4 } END { print sum / 4096 }' "$SUITE/gcc.trace")
	expect_json stdout ".data.traces[0] | .pages == $touched and .span > 96 and .unlisted_pages == 0"
	predicted=$(jq .data.gathered_pages stdout)
	orderfile link --order "$SUITE/gcc.order" -- gcc "$SUITE/gcc.o" -o app
	orderfile record --data -o trace ./app >/dev/null
	expect_status 0 orderfile pages --format json trace
	expect_json stdout ".data.traces[0].span <= $predicted and $predicted < 16"
	orderfile record --data -o other.trace "$SUITE/gcc" cold >/dev/null
	expect_status 0 orderfile pages --order "$SUITE/gcc.order" other.trace
	expect_text stdout 'Read-only data: ' '5 with data that is not listed'
}

test_stored_order_file_with_data() {
	expect_status 0 orderfile patch "$ROOT/tests/data/portable-data.order" "$SUITE/clang"
	expect_lines stdout .text.main '' .text.with_switch '' .rodata.hot_static .rodata.hot_large
	printf '\357\273\277.text.main\r\n  .rodata.hot_static # small\r\n\r\n.rodata.hot_large' >typed
	expect_status 0 orderfile patch typed "$SUITE/clang"
	expect_lines stdout .text.main '' .rodata.hot_static .rodata.hot_large
}

test_users_script_keeps_its_data() {
	ld --verbose | sed -n '/^=====/,/^=====/p' | sed '1d; $d' >own.ld
	set -- -no-pie -Wl,-T,own.ld "$SUITE/first.o" "$SUITE/gcc.o" -o app
	expect_status 1 orderfile link --order "$SUITE/gcc.order" -- gcc "$@"
	expect_text stderr 'own.ld: beside this script, data is not ordered'
	expect_status 0 orderfile link --order "$SUITE/gcc.order" -- gcc -fuse-ld=lld "$@"
	expect_text stderr 'data without a symbol is not ordered' 'Data: 4 of 4'
}

test_any_allocation_may_fail() {
	expect_survival generate --linker gold "$SUITE/gcc.trace"
	expect_survival pages --order "$SUITE/gcc.order" "$SUITE/gcc.trace"
}

test_whole_build() {
	mkdir old new
	cp "$SUITE/gcc" old/app
	orderfile record --data -o trace old/app >/dev/null
	orderfile generate --output-dir orders trace
	orderfile link --order-dir orders -- gcc "$SUITE/next.o" -o new/app
	expect_status 0 orderfile check --format json --order-dir orders new
	expect_json stdout '.modules[0].data | .placed == 3 and .missing == 1'
	orderfile patch --order-dir orders new --output-dir patched
	expect_status 0 orderfile diff --format json orders patched
	expect_json stdout '.modules[0].data.removed == ["hot_gone"]'
	expect_status 0 orderfile pages --format json --order-dir orders trace
	expect_json stdout '.modules[0].data.gathered_pages > 0'
}

test_tables_of_a_whole_build_show_its_data() {
	mkdir orders code tree next
	expect_status 0 orderfile generate --output-dir orders "$SUITE/gcc.trace"
	expect_text stderr 'gcc: ordered 4 objects of read-only data'
	grep -v '^\.rodata' orders/gcc.order >code/gcc.order
	expect_status 0 orderfile diff code orders
	expect_text stdout 'Added data' hot_large
	expect_status 0 orderfile diff --format markdown orders code
	expect_text stdout 'Data lines: 0 added, 4 removed'
	expect_status 0 orderfile pages --order-dir orders "$SUITE/gcc.trace"
	expect_text stdout 'Read-only data of gcc: '
	orderfile link --order-dir orders -- gcc "$SUITE/gcc.o" -o tree/gcc
	expect_status 0 orderfile check --order-dir orders tree
	expect_text stdout 'Data: 4 of 4 objects in place'
	echo .rodata.absent >>orders/gcc.order
	expect_status 0 orderfile patch --order-dir orders --output-dir next tree
	cat stdout stderr >said
	expect_text said 'gone (data): absent'
}

run_tests "$@"
