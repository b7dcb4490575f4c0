#!/bin/sh
# Each linker's own spelling, given to that linker.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"

setup_suite() {
	prepare_app
	for linker in $LINKERS mold; do
		gcc -fuse-ld="$linker" main.o app.o parts.o -o "app.$linker" -Wl,-Map,"$linker.map"
	done
	orderfile record -o app.trace -- ./app.bfd
}

expect_recorded_order() {
	expect_run "$1" main run first second helper helper third fourth fifth rare
	expect_app_runs "./$1"
}

test_guessed_sections_order_every_function_and_leave_the_cold_part() {
	copy_app
	nm parts.o >symbols
	expect_text symbols fourth.cold
	for linker in $LINKERS; do
		orderfile generate --linker "$linker" "$SUITE/app.trace" -o order
		link_by_hand "$linker" order main.o app.o parts.o -o app
		expect_recorded_order app
		expect_status 0 orderfile check order app
	done
}

test_portable_form_given_straight_to_gold_passes_the_check() {
	copy_app
	printf '.text.%s\n\n' run first helper third helper fourth fifth >order
	link_by_hand gold order main.o app.o parts.o -o app
	expect_run app run first third helper helper fourth fifth
	expect_status 0 orderfile check order app
}

test_script_leaves_one_text_section() {
	copy_app
	orderfile generate --linker bfd "$SUITE/app.trace" -o order
	link_by_hand bfd order main.o app.o parts.o -o app
	expect_equal "$(readelf -SW app | grep -c ' \.text')" 1
}

test_map_of_any_linker_gives_exact_sections() {
	for linker in $LINKERS mold; do
		orderfile generate --linker gold -b "$SUITE/app.$linker" --map "$SUITE/$linker.map" \
			"$SUITE/app.trace" >order
		expect_lines order .text.startup.main .text.run .text.first .text.hot.second \
			.text.helper .text.third .text.fourth .text.fifth .text.unlikely.rare '.text*'
	done
}

test_map_serves_after_the_binary_is_gone() {
	copy_app
	cp "$SUITE/app.bfd" gone
	orderfile record -o gone.trace -- ./gone
	rm gone
	orderfile generate --linker bfd --map "$SUITE/bfd.map" gone.trace -o order
	expect_text order '*(".text.startup.main")'
	expect_no_text order '.text.main' '.text.unlikely.fourth'
	link_by_hand bfd order main.o app.o parts.o -o app
	expect_recorded_order app
}

test_map_of_another_link_is_refused() {
	copy_app
	gcc main.o parts.o app.o -o other -Wl,-Map,other.map
	echo old >order
	expect_status 2 orderfile generate --linker bfd --map other.map "$SUITE/app.trace" -o order
	expect_text stderr other.map 'another link'
	expect_status 2 orderfile generate --linker bfd --map app.order "$SUITE/app.trace" -o order
	expect_text stderr app.order 'not a link map' -Wl,-Map
	expect_lines order old
}

test_functions_that_the_map_rules_out_get_a_warning() {
	copy_app
	gcc -O2 -c "$SOURCES/app.c"
	gcc main.o app.o parts.o -o app -Wl,-Map,app.map
	for linker in $LINKERS; do
		expect_status 0 orderfile generate --linker "$linker" --map app.map -b app "$SUITE/app.trace"
		expect_text stderr 'app.map: left out 5 functions' app.o -ffunction-sections
		expect_status 0 orderfile generate --linker "$linker" --map "$SUITE/bfd.map" "$SUITE/app.trace"
		expect_no_text stderr warning
	done
}

# Renames first() and its section, as no compiler would, and records the result.
rename_first() {
	copy_app
	objcopy --redefine-sym "first=$1" --rename-section ".text.first=.text.$1" app.o
	gcc main.o app.o parts.o -o plain
	orderfile record -o odd.trace -- ./plain
}

test_odd_names_are_matched_and_inject_nothing() {
	for name in 'sp*' 'spare_[o]n?' 'a b;(c){d}#' 'é<T>$' '/* x' '\"' \
		'x") } } INCLUDE nowhere /*'; do
		rename_first "$name"
		for linker in $LINKERS; do
			orderfile generate --linker "$linker" odd.trace -o order
			link_by_hand "$linker" order main.o app.o parts.o -o app
			expect_run app run "$name" second
		done
	done
}

test_newline_in_a_name_starts_no_entry() {
	rename_first "$(printf 'x\nspare_one\n.text.spare_two\n\033[2J')"
	for spelling in portable lld gold bfd bfd-2.43; do
		expect_status 0 orderfile generate --linker "$spelling" odd.trace
		if grep -e '^spare' -e '^\.text\.spare' -e "$(printf '\033')" stdout stderr; then
			fail "$spelling lets the name out"
		fi
	done
	expect_status 0 orderfile generate odd.trace
	expect_text stderr 'left out'
}

run_tests "$@"
