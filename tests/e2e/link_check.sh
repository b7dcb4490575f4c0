#!/bin/sh
# `check`, on binaries that were ordered without the tool's help.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"

# by_lld OUTPUT NAMES OBJECT...
by_lld() {
	output=$1
	echo "$2" | tr ' ' '\n' >"$output.symbols"
	shift 2
	link_by_hand lld "$output.symbols" -o "$output" -Wl,-Map,"$output.map" "$@"
}

# by_gold OUTPUT NAMES OBJECT...
by_gold() {
	output=$1
	echo "$2 *" | tr ' ' '\n' | sed 's/^/.text./; s/\.\*/*/' >"$output.sections"
	shift 2
	link_by_hand gold "$output.sections" -o "$output" -Wl,-Map,"$output.map" "$@"
}

list() {
	printf '%s\n' "$@" >order
}

setup_suite() {
	prepare_app
	by_lld ordered "$APP_ORDER" main.o app.o parts.o
	for linker in $LINKERS; do
		gcc -fuse-ld="$linker" main.o app.o parts.o -o "plain.$linker" -Wl,-Map,"$linker.map"
	done
	seq 100 | sed 's/.*/int f&(int n) { return n * &; }/' >many.c
	echo 'int main(void) { return 0; }' >>many.c
	gcc -O1 -ffunction-sections -c many.c
}

# f2, f4, ... f100
even_names() {
	seq -s ' ' -f 'f%g' 2 2 100
}

test_ordered_binary_passes() {
	copy_app
	expect_app_ordered "$SUITE/ordered"
	expect_status 0 orderfile check app.order "$SUITE/ordered"
	expect_text stdout '9 of 9 functions in place'
}

test_unordered_binary_fails_however_short_the_list() {
	for linker in $LINKERS; do
		for names in "$APP_ORDER" 'first fifth' 'fifth third first' '_start main first'; do
			echo "$names" | tr ' ' '\n' >order
			expect_status 1 orderfile check order "$SUITE/plain.$linker"
			expect_text stderr "plain.$linker" 'ignored' 'orderfile link'
		done
	done
}

test_source_order_that_nearly_agrees_is_not_taken_for_an_order() {
	for linker in bfd lld; do
		gcc -fuse-ld=$linker "$SUITE/many.o" -o many
		{ seq -f 'f%g' 2 60 && echo f90; } >order
		expect_status 1 orderfile check order many
	done
}

test_unordered_static_program_is_not_taken_for_library_code() {
	printf '%s\n' 'static int a(int n) { return n + 1; }' 'static int b(int n) { return a(n) * 2; }' \
		'int main(int n) { return b(n) + 1; }' >statics.c
	list main b a
	for linker in $LINKERS; do
		gcc -O2 -fno-inline -ffunction-sections -static -fuse-ld="$linker" statics.c -o statics
		expect_status 1 orderfile check order statics
	done
}

test_an_output_section_for_each_function_excuses_nothing() {
	copy_app
	gcc main.o app.o parts.o -o app -Wl,--unique='.text.*'
	readelf -SW app >sections
	expect_text sections .text.first
	expect_status 1 orderfile check app.order app
}

test_rising_addresses_with_gaps_fail() {
	gcc "$SUITE/many.o" -o many
	even_names | tr ' ' '\n' >order
	expect_status 1 orderfile check order many
}

test_wide_gap_fails_though_it_is_one_miss() {
	even_names | tr ' ' '\n' >order
	by_gold narrow "$(even_names | sed 's/f50/& f51/')" "$SUITE/many.o"
	by_gold wide "$(even_names | sed 's/f50/& f51 f53 f55 f57/')" "$SUITE/many.o"
	expect_status 0 orderfile check --format json order narrow
	expect_json stdout '.misplaced == 1 and (.problems[0] | .name == "f52" and .kind == "gap")'
	expect_status 1 orderfile check --format json order wide
	expect_json stdout '.misplaced == 1 and (.problems[0] | .name == "f52" and .kind == "gap")'
	expect_text stderr 'not contiguous'
}

test_clones_beside_their_function_are_no_gap() {
	objcopy --redefine-sym f7=f6.part.0 --redefine-sym f5=f6.isra.0 "$SUITE/many.o" clones.o
	by_lld clones 'f2 f6.isra.0 f6 f6.part.0 f4' clones.o
	list f2 f6 f4
	expect_status 0 orderfile check --format json order clones
	expect_json stdout '.placed == 3 and .problems == []'
}

test_library_objects_that_lld_moves_whole_do_not_fail() {
	copy_app
	gcc -static main.o app.o parts.o -o plain
	orderfile record -o trace -- ./plain
	orderfile generate --linker lld trace -o order
	by_lld right "$(cat order)" -static main.o app.o parts.o
	expect_status 0 orderfile check --format json order right
	expect_json stdout '.misplaced == 0'
	expect_status 0 orderfile check --format json --map right.map order right
	expect_json stdout '.misplaced == 0'
	by_lld wrong "$(sed 's/^first$/fifth/; t; s/^fifth$/first/' order)" -static main.o app.o parts.o
	expect_status 1 orderfile check order wrong
	expect_status 1 orderfile check --map wrong.map order wrong
}

test_processor_detection_of_libgcc_is_excused() {
	echo 'int main(void) { __builtin_cpu_init(); return !__builtin_cpu_supports("sse2"); }' >cpu.c
	gcc -O2 -ffunction-sections -c cpu.c
	gcc cpu.o -o plain
	orderfile record -o trace -- ./plain
	orderfile generate trace -o order
	for linker in $LINKERS; do
		orderfile link --order order -- gcc -fuse-ld="$linker" cpu.o -o app
		expect_status 0 orderfile check --format json order app
		expect_json stdout '.misplaced == 0 and .listed > 3'
	done
}

test_constructors_that_share_a_section_pass_link_and_check() {
	seq 6 | sed 's/.*/__attribute__((constructor)) static void k&(void) { sink += &; }/
		1i volatile int sink;' >third.c
	gcc -O2 -c third.c
	list k2 f2 f4 k3 k4 k5 k6 f6 f8 f10
	for flags in -fuse-ld=bfd -fuse-ld=gold -fuse-ld=lld '-fuse-ld=lld -no-pie'; do
		# shellcheck disable=SC2086
		expect_status 0 orderfile link --order order -- gcc $flags "$SUITE/many.o" third.o -o app
		expect_run app k1 k2 k3 k4 k5 k6 f2 f4 f6 f8 f10
		expect_status 0 orderfile check --format json order app
		expect_json stdout '.misplaced == 0 and ([.problems[].kind] | unique) == ["initialiser"]'
	done
	list k2 f4 f2 k3 k4 k5 k6 f6 f8 f10
	expect_status 1 orderfile check order app
}

test_section_that_lld_moves_for_a_namesake_passes_link_and_check() {
	echo 'static int twin(int n) { return n + 1; } int own(int n) { return twin(n); }' >own.c
	echo 'int early(int n) { return n; } int idle(int n) { return n * n * n; }
		static int twin(int n) { return n + 2; } int (*keep)(int) = twin;' >third.c
	gcc -ffunction-sections -c own.c
	gcc -c third.c
	list f2 f4 f6 f8 twin f10 f12 early f14 f16
	expect_status 0 orderfile link --order order -- \
		gcc -fuse-ld=lld "$SUITE/many.o" own.o third.o -o app
	expect_run app f8 twin early idle twin f10
	expect_status 0 orderfile check --format json order app
	expect_json stdout '.problems[] | select(.name == "early") | .kind == "shared_section"'
}

test_swapped_functions_fail_and_only_they_are_named() {
	by_gold gold "$(even_names)" "$SUITE/many.o"
	by_lld lld "$(even_names)" "$SUITE/many.o"
	even_names | tr ' ' '\n' | sed 's/^f10$/f80/; t; s/^f80$/f10/' >order
	for binary in gold lld; do
		expect_status 1 orderfile check --format json order $binary
		expect_json stdout '.misplaced == 2 and [.problems[].name] == ["f80", "f10"]'
	done
}

test_start_is_reported_and_does_not_fail() {
	copy_app
	by_gold app 'run first third' main.o app.o parts.o
	list _start run first third
	expect_status 0 orderfile check --format json order app
	expect_json stdout '.listed == 4 and .misplaced == 0 and .immovable == 1 and
		.problems[0].name == "_start" and (.problems[0].reason | test("cannot move"))'
}

test_a_few_left_behind_pass_and_many_fail() {
	by_gold many "$(even_names)" "$SUITE/many.o"
	echo "f51 $(even_names)" | tr ' ' '\n' >order
	expect_status 0 orderfile check --format json order many
	expect_json stdout '.misplaced == 1 and .problems[0].kind == "left_behind"'
	expect_status 1 orderfile check --max-misplaced 0 order many
	seq -f 'f%g' 61 4 99 >>order
	expect_status 1 orderfile check order many
	expect_status 0 orderfile check --max-misplaced 20 order many
}

test_map_tells_missing_function_sections_from_an_ignored_file() {
	copy_app
	expect_status 1 orderfile check --map "$SUITE/bfd.map" app.order "$SUITE/plain.bfd"
	expect_text stdout 'ignored'
	expect_no_text stdout function-sections
	compile gcc
	by_lld app "$APP_ORDER" main.o app.o parts.o
	expect_status 1 orderfile check app.order app
	expect_text stdout -ffunction-sections
	expect_status 1 orderfile check --map app.map app.order app
	expect_text stdout 'without a section of its own' -ffunction-sections '.text of app.o'
}

test_map_of_another_link_is_refused() {
	expect_status 2 orderfile check --map "$SUITE/lld.map" "$SUITE/app.order" "$SUITE/ordered"
	expect_text stderr lld.map 'another link'
}

test_missing_names_fail_past_the_limit() {
	list run first second gone
	expect_status 0 orderfile check --format json order "$SUITE/ordered"
	expect_json stdout '.listed == 4 and .missing == 1 and .misplaced == 0 and
		(.problems[0] | .name == "gone" and .line == 4 and (.reason | test("not in the binary")))'
	expect_status 1 orderfile check --max-missing 24 order "$SUITE/ordered"
	list run first gone
	expect_status 1 orderfile check order "$SUITE/ordered"
	expect_text stderr '1 of 3 names' --max-missing
	expect_status 0 orderfile check --max-missing 50% order "$SUITE/ordered"
}

test_nothing_matching_fails_whatever_the_limit() {
	for names in gone '_start gone' ''; do
		echo "$names" | tr ' ' '\n' >order
		expect_status 1 orderfile check --max-missing 100 order "$SUITE/ordered"
	done
	expect_text stderr 'lists no function'
}

test_map_tells_that_a_function_was_discarded() {
	gcc "$SUITE/many.o" -o many -Wl,--gc-sections,-Map,many.map
	list main f7
	expect_status 1 orderfile check --format json --map many.map order many
	expect_json stdout '.problems[0].kind == "discarded"'
}

test_renamed_function_is_told_from_a_missing_one() {
	copy_app
	by_gold app 'run first fourth fifth' main.o app.o parts.o
	list run first third.part.0 fourth fifth
	expect_status 0 orderfile check --format json order app
	expect_json stdout '.repaired == 1 and .missing == 0 and .problems[0].kind == "renamed"'
}

test_alias_may_stand_for_a_function_or_repeat_it() {
	list run first second_alias helper second third
	expect_status 0 orderfile check --format json order "$SUITE/ordered"
	expect_json stdout '.listed == 6 and .placed == 6'
}

test_one_of_two_statics_may_be_left_out() {
	copy_app
	printf 'SECTIONS { .text.ordered : { *(.text.run) *app.o(.text.helper) *(.text.first) } }
		INSERT BEFORE .text;' >script
	link_by_hand bfd script main.o app.o parts.o -o app
	list run helper first
	expect_status 0 orderfile check --format json order app
	expect_json stdout '.misplaced == 0 and .problems[0].kind == "namesake"'
}

test_folded_code_may_be_at_either_of_its_places() {
	g++ -O2 -fno-ipa-icf -ffunction-sections -c "$SOURCES/shapes.cc"
	by_gold shapes 'startup.main _Z7betweeni _Z6twin_bi' shapes.o -lstdc++ -Wl,--icf=all
	expect_equal "$(nm shapes | grep twin | cut -d ' ' -f 1 | uniq | wc -l)" 1
	list main _Z6twin_ai _Z7betweeni _Z6twin_bi
	expect_status 0 orderfile check order shapes
	list main _Z6twin_ai _Z7betweeni
	expect_status 1 orderfile check order shapes
}

test_names_reach_the_terminal_as_text() {
	list run first second "$(printf 'evil\033[2J')"
	expect_status 0 orderfile check order "$SUITE/ordered"
	expect_text stdout 'evil\x1b[2J'
}

test_bad_inputs_exit_with_2() {
	strip -o stripped "$SUITE/ordered"
	expect_status 2 orderfile check "$SUITE/app.order" stripped
	expect_text stderr stripped
	expect_status 2 orderfile check absent "$SUITE/ordered"
}

test_archive_that_follows_the_c_library_is_judged() {
	for part in early late; do
		seq 40 | sed "s/.*/int $part&(int n) { return n * & + 1; }/" >$part.c
	done
	echo 'int main(void) { return 0; }' >main.c
	gcc -O2 -ffunction-sections -c early.c late.c main.c
	ar rcs liblate.a late.o
	seq -f early%g 20 -2 1 >stale
	seq -f late%g 40 -1 1 | cat stale - >order
	for linker in bfd gold lld; do
		set -- gcc -static -fuse-ld=$linker main.o early.o -Wl,-u,late1,--start-group -lc \
			liblate.a -Wl,--end-group -o app
		orderfile link --order stale -- "$@"
		expect_status 1 orderfile check --format json order app
		expect_json stdout '.immovable == 0'
		orderfile link --order order -- "$@"
		expect_status 0 orderfile check order app
	done
}

test_library_functions_with_plain_names_are_excused() {
	cat >main.c <<-'EOF'
		#include <ctype.h>
		#include <err.h>
		#include <fenv.h>
		int main(int count) { warnx("hello"); feclearexcept(FE_INVALID); return (isalpha)(count) + fetestexcept(FE_INVALID); }
	EOF
	for linker in bfd gold lld; do
		set -- gcc -O2 -fno-builtin -ffunction-sections -static -fuse-ld=$linker main.c -lm -o app
		"$@"
		orderfile record -o trace ./app
		orderfile generate trace -o order
		orderfile link --order order -- "$@"
		expect_status 0 orderfile check order app
	done
}

test_pattern_for_clones_that_do_not_exist_is_not_missing() {
	printf '*(.text.%s .text.%s.*)\n' f6 f6 f2 f2 f4 f4 >order
	by_lld app 'f6 f2 f4' "$SUITE/many.o"
	expect_status 0 orderfile check --format json order app
	expect_json stdout '.placed == 3 and .missing == 0'
	echo '*(.text.lost .text.lost.* .text.other.*)' >>order
	expect_status 1 orderfile check --format json order app
	expect_json stdout '.missing == 2'
}

run_tests "$@"
