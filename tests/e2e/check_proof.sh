#!/bin/sh
# A pass is a proof: no name, linker or kind of link gets unordered code through `check`, and
# whatever `link` passes, `check` passes with only the order and the binary.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/proof.sh
. "$ROOT/tests/support/proof.sh"

# Names that the C library defines, and that a program which only returns does not link in.
names_of_the_c_library() {
	nm "$SUITE/empty" | awk '{ print $3 }' | sort -u >taken
	nm "$(gcc -print-file-name=libc.a)" 2>/dev/null | awk '$2 == "T" { print $3 }' | sort -u |
		comm -23 - taken | shuffled 5 | head -n 40
}

setup_suite() {
	prepare_own_code
	gcc -static main.o -o empty
}

# expect_unordered_to_fail OBJECT: `names` are its functions, and no link below orders them.
expect_unordered_to_fail() {
	shuffled 2 <names | cat "$SUITE/own.order" - >whole.order
	for linker in $LINKERS; do
		for kind in -pie -static; do
			set -- "$1" gcc $kind -fuse-ld="$linker" "$SUITE/main.o" "$SUITE/own.o" "$1" -o app
			echo "$(head -n 1 names): $*"
			object=$1
			shift
			orderfile link -q --order "$SUITE/own.order" -- "$@" -Wl,-Map,app.map
			expect_status 1 orderfile check --format json whole.order app
			expect_json stdout '.misplaced >= 38 and .immovable == 0 and .missing == 0'
			expect_status 1 orderfile check --map app.map whole.order app
			set -- "$object"
		done
	done
}

test_no_name_excuses_unordered_functions() {
	for format in _App_%g _GLOBAL__sub_I_%g.cc __cxx_global_var_init%g __aarch64_%g __x%gdi3 \
		__x%g_veneer; do
		seq -f "$format" 40 >names
		define <names | gcc -O1 -ffunction-sections -c -x c - -o named.o
		expect_unordered_to_fail named.o
	done
}

test_names_of_the_c_library_and_statics_excuse_nothing() {
	names_of_the_c_library >names
	define <names | gcc -O1 -ffunction-sections -c -x c - -o named.o
	expect_unordered_to_fail named.o
	seq -f last%g 40 >names
	define static <names | gcc -O1 -ffunction-sections -c -x c - -o statics.o
	expect_unordered_to_fail statics.o
}

test_statics_with_the_names_of_stubs_are_not_proven_to_be_stubs() {
	expect_statics_not_to_pass_as_stubs gcc
}

test_one_match_in_place_excuses_no_other_match_of_a_wildcard() {
	echo ui_first | define | gcc -O1 -ffunction-sections -c -x c - -o first.o
	seq -f ui_%g 30 | define | gcc -O1 -ffunction-sections -c -x c - -o rest.o
	echo ui_first | cat "$SUITE/own.order" - >order
	orderfile link -q --order order -- gcc "$SUITE/main.o" "$SUITE/own.o" first.o rest.o -o app
	echo '.text.ui_*' | cat "$SUITE/own.order" - >order
	expect_status 1 orderfile check --format json order app
	expect_json stdout '.misplaced == 30 and .immovable == 0'
}

test_namesakes_that_were_left_out_need_evidence() {
	seq -f step%g 20 | define static >steps.c
	gcc -O1 -ffunction-sections -c steps.c -o moved.o
	cp moved.o left.o
	seq -f step%g 20 | cat "$SUITE/own.order" - >order
	{
		echo 'SECTIONS { .text.ordered : {'
		sed 's/.*/EXCLUDE_FILE(left.o) *(.text.&)/' order
		echo '} } INSERT BEFORE .text;'
	} >script
	set -- gcc "$SUITE/main.o" "$SUITE/own.o" moved.o left.o -Wl,-Map,app.map -o app
	"$@" -T script
	expect_status 0 orderfile check --format json order app
	expect_json stdout '.proven == false and .immovable == 20'
	expect_status 1 orderfile check --format json --map app.map order app
	expect_json stdout '.misplaced == 20 and all(.problems[]; .kind == "ignored")'
	gcc -O1 -c steps.c -o left.o
	expect_status 0 orderfile link --max-misplaced 0 --order order -- "$@"
	expect_status 0 orderfile check --map app.map --max-misplaced 0 order app
}

test_list_for_gold_that_repeats_names_still_has_an_order() {
	seq -f step%g 20 | define static | gcc -O1 -ffunction-sections -c -x c - -o one.o
	cp one.o other.o
	seq 20 | sed 's/.*/int step&(volatile int n) { if (n) n = &; return n; }/' |
		clang -ffunction-sections -fbasic-block-sections=all -c -x c - -o blocks.o
	seq -f step%g 20 >order
	tac order >reversed
	for objects in 'one.o other.o' blocks.o; do
		# shellcheck disable=SC2086 # a list of files
		expect_both_to_pass gcc -fuse-ld=gold "$SUITE/main.o" $objects
		orderfile patch --linker gold order app >order.gold
		expect_status 0 orderfile check --max-misplaced 0 order.gold app
		orderfile patch --linker gold reversed app >reversed.gold
		expect_status 1 orderfile check reversed.gold app
	done
	{ cat order && echo step3; } | sed 's/^/.text./' >twice
	gcc -fuse-ld=gold "$SUITE/main.o" one.o other.o -Wl,--section-ordering-file,twice -o app
	expect_status 0 orderfile check --max-misplaced 0 twice app
}

test_listing_of_a_dynamic_program_excuses_no_name_of_the_c_library() {
	names_of_the_c_library >names
	define <names | gcc -O1 -ffunction-sections -c -x c - -o named.o
	orderfile link -q --order "$SUITE/own.order" -- gcc "$SUITE/main.o" "$SUITE/own.o" named.o -o app
	cat "$SUITE/own.order" names >order
	nm -S -n app >app.nm
	objcopy --only-keep-debug app app.debug
	for symbols in app.nm app.debug; do
		expect_status 1 orderfile check --format json order $symbols
		expect_json stdout '.misplaced == 40'
	done
}

test_one_object_from_clang_proves_nothing_about_initialisers_from_gcc() {
	for n in 1 2 3 4 5 6; do
		echo "extern \"C\" int own1(int); int value$n = own1($n);" |
			g++ -O1 -ffunction-sections -c -x c++ - -o value$n.o
	done
	clang -ffunction-sections -c "$SUITE/main.c"
	orderfile link -q --order "$SUITE/own.order" -- gcc main.o "$SUITE/own.o" value?.o -o app
	seq -f _GLOBAL__sub_I_value%g 6 | cat - "$SUITE/own.order" >order
	expect_status 1 orderfile check --max-misplaced 0 --format json order app
	expect_json stdout '.missing == 0 and .proven == false'
}

test_code_whose_symbols_were_discarded_makes_gaps() {
	seq 30 | sed 's/.*/int shown&(int n) { return n + &; }\
		__attribute__((used)) static void hidden&(void) { __asm__(".skip 1000, 0x90"); }/' |
		gcc -O1 -fno-toplevel-reorder -fPIC -shared -x c - -o lib.so
	strip --discard-all lib.so
	seq -f shown%g 30 >order
	expect_status 1 orderfile check order lib.so
}

test_own_archive_with_the_name_of_a_library_is_judged() {
	seq -f mine%g 40 >names
	define <names | gcc -O1 -c -x c - -o mine.o
	ar rcs libm.a mine.o
	shuffled 3 <names | cat "$SUITE/own.order" - >order
	cp mine.o crtfilter.o
	for file in ./libm.a "$PWD/libm.a" "$PWD/crtfilter.o"; do
		set -- gcc "$SUITE/main.o" "$SUITE/own.o" -Wl,-u,mine1 "$file" -o app
		expect_status 1 orderfile link --order order -- "$@"
		expect_text stderr "$file" -ffunction-sections
		orderfile link -q --order "$SUITE/own.order" -- "$@" -Wl,-Map,app.map
		expect_status 1 orderfile check --map app.map order app
	done
}

test_constructors_in_another_order_are_not_proven_to_share_a_section() {
	seq 40 | sed 's/.*/__attribute__((constructor)) void k&(void) { sink += &; }/
		1i volatile int sink;' >early.c
	gcc -O2 -ffunction-sections -c early.c
	seq -f k%g 40 | cat "$SUITE/own.order" - >stale
	seq -f k%g 40 | shuffled 4 | cat "$SUITE/own.order" - >order
	set -- gcc "$SUITE/main.o" "$SUITE/own.o" early.o
	orderfile link -q --order stale -- "$@" -o app -Wl,-Map,app.map
	expect_status 0 orderfile check --format json order app
	expect_json stdout '.proven == false'
	expect_status 1 orderfile check --map app.map order app
	gcc -O2 -g -c early.c
	expect_both_to_pass "$@" -Wl,-Map,app.map
	expect_status 0 orderfile check --map app.map --max-misplaced 0 order app
}

test_groups_that_an_option_splits_off_must_be_ordered_too() {
	seq -f hot%g 25 | define '__attribute__((hot))' | gcc -O2 -ffunction-sections -c -x c - -o hot.o
	seq -f hot%g 25 | shuffled 6 | cat "$SUITE/own.order" - >order
	for linker in gold lld; do
		set -- gcc -fuse-ld=$linker -Wl,-z,keep-text-section-prefix "$SUITE/main.o" "$SUITE/own.o" hot.o
		expect_both_to_pass "$@"
		readelf -SW app | grep -qF .text.hot
		orderfile link -q --order "$SUITE/own.order" -- "$@" -o app
		expect_status 1 orderfile check order app
	done
}

test_constructors_outside_the_region_are_misplaced() {
	seq 40 | sed 's/.*/__attribute__((constructor)) void k&(void) { sink += &; }/
		1i volatile int sink;' | gcc -O2 -ffunction-sections -c -x c - -o early.o
	seq -f k%g 40 | shuffled 4 | cat "$SUITE/own.order" - >order
	for linker in gold lld; do
		orderfile link -q --order "$SUITE/own.order" -- \
			gcc -fuse-ld=$linker "$SUITE/main.o" "$SUITE/own.o" early.o -o app
		expect_status 1 orderfile check order app
	done
}

test_recorded_static_link_is_proven_by_the_installed_library() {
	echo '#include <stdio.h>
		int own1(int); int main(int count) { return printf("%f", own1(count) / 7.0) < 0; }' >main.c
	gcc -O2 -ffunction-sections -c main.c
	for linker in $LINKERS; do
		for kind in -static -static-pie; do
			[ "$linker$kind" != gold-static-pie ] || continue
			set -- gcc $kind -fuse-ld="$linker" main.o "$SUITE/own.o"
			"$@" -o app
			orderfile record -o trace -- ./app >/dev/null
			orderfile generate trace -o order
			expect_both_to_pass "$@"
			expect_status 0 orderfile check --max-misplaced 0 --format json order app
			expect_json stdout '.proven and any(.problems[]; .object // "" | test("libc.a\\(printf"))'
		done
	done
}

test_script_that_pins_code_ahead_with_a_function_that_cannot_move() {
	echo 'int stuck(int n) { return n; } int beside(int n) { return -n; }' >stuck.c
	echo '__attribute__((section(".text.boot"))) void vectors(void) {}' >boot.c
	gcc -O1 -c stuck.c boot.c
	sed '30a stuck' "$SUITE/own.order" >order
	echo 'SECTIONS { .text 0x10000 : { KEEP(*(.text.boot)) *(.text .text.*) } }' >script.ld
	for linker in $LINKERS; do
		set -- -T script.ld "$SUITE/main.o" "$SUITE/own.o" stuck.o boot.o
		expect_both_to_pass "ld.$linker" -e main "$@"
		expect_run app vectors main
		expect_both_to_pass gcc -fuse-ld="$linker" -shared "$@"
	done
}

test_object_that_lld_moves_for_a_namesake() {
	seq -f old%g 30 | sed 's/^old15$/own20/' | define static >old.c
	cp "$SUITE/own.order" order
	gcc -O1 -fno-toplevel-reorder -c old.c
	expect_both_to_pass gcc -fuse-ld=lld "$SUITE/main.o" "$SUITE/own.o" old.o
	expect_text stdout unproven
	gcc -O1 -fno-toplevel-reorder -g -c old.c
	expect_both_to_pass gcc -fuse-ld=lld "$SUITE/main.o" "$SUITE/own.o" old.o
	expect_status 0 orderfile check --max-misplaced 0 order app
}

test_initialisers_and_a_main_that_shares_their_section() {
	cat >main.cc <<-'EOF'
		extern "C" int own1(int), own2(int), own3(int), own4(int);
		static int first = own2(1), second = own3(2);
		int main() { return own1(first) + own4(second) == 0; }
	EOF
	for compiler in 'g++ -O2' 'clang++ -O0 -ffunction-sections' 'clang++ -O2 -ffunction-sections'; do
		$compiler -c main.cc
		g++ main.o "$SUITE/own.o" -o app
		orderfile record -o trace -- ./app
		orderfile generate trace -o order
		for linker in $LINKERS; do
			expect_both_to_pass g++ -fuse-ld="$linker" main.o "$SUITE/own.o"
			[ "$compiler" = 'g++ -O2' ] || expect_status 0 orderfile check --max-misplaced 0 order app
		done
	done
}

test_mixtures_that_link_passes_check_passes() {
	passes=0
	for seed in 1 2 3 4 5 6; do
		seq -f own%g 70 | shuffled $seed | head -n $((2 * seed)) | define static >shared.c
		gcc -O1 -c shared.c
		seq -f own%g 70 | shuffled $((seed + 9)) | head -n 50 >order
		for linker in $LINKERS; do
			orderfile link --order order -- gcc -fuse-ld="$linker" "$SUITE/main.o" shared.o \
				"$SUITE/own.o" -o app || continue
			expect_status 0 orderfile check order app
			passes=$((passes + 1))
		done
	done
	test "$passes" -ge 12
}

test_debug_information_names_the_source_without_function_sections() {
	gcc -O1 -g -c "$SUITE/own.c"
	gcc "$SUITE/main.o" own.o -o app
	expect_status 1 orderfile check "$SUITE/own.order" app
	expect_text stdout 'without a section of its own' own.c
	expect_status 0 orderfile pages --format json -b app --order "$SUITE/own.order" "$SUITE/own.order"
	expect_json stdout '.immovable == 60'
	expect_text stderr -ffunction-sections
}

test_check_and_link_weigh_decay_in_bytes() {
	for name in parser reader; do
		echo "void $name(void) { __asm__(\".skip ${#name}000 + $(printf %d "'$name"), 0x90\"); }" |
			gcc -ffunction-sections -c -x c - -o $name.o
	done
	gcc "$SUITE/main.o" "$SUITE/own.o" parser.o -o old
	echo parser | cat "$SUITE/own.order" - >order
	set -- gcc "$SUITE/main.o" "$SUITE/own.o" reader.o -o app
	expect_status 1 orderfile link --old-binary old --max-missing-bytes 25 --order order -- "$@"
	expect_text stderr --max-missing-bytes
	test ! -e app
	expect_status 0 orderfile link --old-binary old --order order -- "$@"
	expect_text stderr '1.6% of the names' 'of the bytes'
	expect_status 0 orderfile check --old-binary old --format json order app
	expect_json stdout '.missing == 1 and .missing_bytes > 0.9 * .old_bytes'
	expect_status 1 orderfile check --old-binary old --max-missing-bytes 25 order app
}

run_tests "$@"
