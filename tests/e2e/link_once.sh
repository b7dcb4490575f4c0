#!/bin/sh
# How often `link` runs the linker and the code generator, counted by a wrapper around the compiler.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"

setup_suite() {
	prepare_app
	cat >counted <<-'END'
		#!/bin/sh
		case $* in *'-###'* | *-print-prog-name*) ;; *) echo "$*" >>links ;; esac
		exec "$@"
	END
	chmod +x counted
}

# expect_runs COUNT COMMAND...: `link` succeeds, runs the command this often, and says why.
expect_runs() {
	runs=$1
	shift
	: >links
	link_app "$SUITE/counted" "$@"
	expect_equal "$(wc -l <links)" "$runs"
	expect_equal "$(grep -c 'linking again' stderr || true)" $((runs - 1))
}

make_order_stale() {
	sed -i 's/third/third.llvm.123/' app.order
}

test_fresh_order_takes_one_link_and_no_map() {
	copy_app
	ar rcs libapp.a app.o
	mkdir thin
	ar rcsT thin/libparts.a parts.o
	for linker in $LINKERS; do
		expect_runs 1 gcc -fuse-ld="$linker" main.o -L. -lapp thin/libparts.a -o app
		expect_no_text links -Map
		expect_app_ordered app
	done
}

test_verbose_commands_take_one_link_and_keep_their_lines_whole() {
	copy_app
	expect_runs 1 gcc -v main.o app.o parts.o -o app
	expect_app_ordered app
	orderfile link --order app.order -- gcc -Wl,--verbose main.o app.o parts.o -o app >log 2>&1
	expect_equal "$(tail -n 1 log)" 'orderfile: app follows app.order: 9 of 9 functions in place'
}

test_map_that_another_link_has_overwritten_is_not_used() {
	copy_app
	make_order_stale
	gcc -static -Wl,-Map,other.map main.o app.o parts.o -o other
	printf '#!/bin/sh\n"$@" && cp other.map shared.map\n' >overtaken
	chmod +x overtaken
	link_app ./overtaken gcc -Wl,-Map,shared.map main.o app.o parts.o -o app
	expect_text stderr 'shared.map is not the map of this link'
	expect_app_ordered app
}

test_order_of_initialisers_alone_passes() {
	echo 'extern "C" int rand(); static int early = rand(); int use() { return early; }' >lone.cc
	clang++ -O2 -fPIC -ffunction-sections -c lone.cc
	echo .text._GLOBAL__sub_I_lone.cc >app.order
	for linker in $LINKERS; do
		expect_runs 1 clang -fuse-ld="$linker" -shared lone.o -o lone.so
		expect_status 0 orderfile check --format json app.order lone.so
		expect_json stdout '.placed == 1 and .proven'
	done
	printf '%s\n' gone lost >>app.order
	expect_status 1 orderfile check app.order lone.so
}

test_repair_takes_two_links_and_the_advice_works() {
	copy_app
	for linker in $LINKERS; do
		make_order_stale
		expect_runs 2 gcc -fuse-ld="$linker" main.o app.o parts.o -o app
		expect_text stderr '1 name of app.order' 'orderfile patch'
		expect_no_text links -Map
		expect_app_ordered app
		orderfile patch app.order app -o app.order
		expect_runs 1 gcc -fuse-ld="$linker" main.o app.o parts.o -o app
	done
	make_order_stale
	expect_status 0 orderfile link -q --order app.order -- gcc main.o app.o parts.o -o app
	expect_empty stderr
}

test_few_functions_without_a_section_take_no_second_link() {
	copy_app
	echo 'int stuck(int n) { return n; } int beside(int n) { return -n; }' | gcc -c -x c - -o stuck.o
	sed -i '/third/i stuck' app.order
	for linker in $LINKERS; do
		expect_runs 1 gcc -fuse-ld="$linker" main.o app.o parts.o stuck.o -o app
		expect_run app run first second helper helper third fourth fifth rare
	done
}

test_object_without_function_sections_beside_lto() {
	write_app_order
	compile clang -flto=thin
	echo 'int stuck(int n) { return n; } int beside(int n) { return -n; }' | gcc -c -x c - -o stuck.o
	echo 'int third(int n) { return n; } int other(int n) { return -n; }' | gcc -c -x c - -o unused.o
	ar rcs libunused.a unused.o
	sed -i '/fourth/i stuck' app.order
	set -- clang -O2 -flto=thin -fuse-ld=lld main.o app.o parts.o stuck.o -o app
	expect_runs 1 "$@"
	expect_runs 2 "$@" libunused.a
	expect_run app run first second helper helper third fourth fifth rare
}

test_name_that_can_move_in_only_one_of_two_objects() {
	copy_app
	echo 'int third(int n) { return n; } int beside(int n) { return -n; }' | gcc -c -x c - -o other.o
	ar rcs libother.a other.o
	for linker in $LINKERS; do
		expect_runs 1 gcc -fuse-ld="$linker" main.o app.o parts.o libother.a -o app
		expect_app_ordered app
	done
}

test_initialisers_of_clang_move_with_and_without_a_repair() {
	echo 'extern "C" int first(int); static int early = first(0); int *use = &early;' >early.cc
	clang++ -O2 -ffunction-sections -c early.cc
	copy_app
	sed -i '1i _GLOBAL__sub_I_early.cc' app.order
	for runs in 1 2; do
		for linker in $LINKERS; do
			expect_runs "$runs" gcc -fuse-ld="$linker" main.o app.o parts.o early.o -o app
			expect_run app _GLOBAL__sub_I_early.cc run first
		done
		make_order_stale
	done
}

test_objects_prove_what_the_output_alone_cannot() {
	copy_app
	for name in a b c; do
		echo "extern \"C\" int first(int); static int early = first(0); int *use_$name = &early;" >$name.cc
	done
	g++ -O2 -c a.cc b.cc c.cc
	printf '%s\n' _GLOBAL__sub_I_use_c _GLOBAL__sub_I_use_a | cat - "$SUITE/app.order" >app.order
	echo _GLOBAL__sub_I_use_b >>app.order
	for linker in bfd gold; do
		: >links
		expect_status 0 orderfile link --max-misplaced 0 --order app.order -- \
			"$SUITE/counted" gcc -fuse-ld=$linker main.o app.o parts.o a.o b.o c.o -o app
		expect_equal "$(wc -l <links)" 1
		expect_no_text stderr unproven
		expect_status 0 orderfile check app.order app
		expect_text stdout unproven
	done
}

test_name_with_no_code_does_not_upset_a_repair() {
	cat >empty.c <<-'END'
		#define STEP(name, n) __attribute__((noipa)) int name(int x) { return x + n; }
		STEP(spare, 1) STEP(after, 2)
		void void_one(void) { __builtin_unreachable(); }
		STEP(renamed, 3) STEP(last, 4)
		int main(void) { return 0; }
	END
	gcc -O2 -fno-toplevel-reorder -fno-reorder-functions -ffunction-sections -c empty.c
	printf '%s\n' main void_one renamed.llvm.1 after last >app.order
	for linker in $LINKERS; do
		expect_runs 2 gcc -fuse-ld="$linker" empty.o -o app
		expect_run app renamed after last
		expect_status 0 orderfile check --max-misplaced 0 app.order app
	done
}

test_thin_lto_generates_its_code_once() {
	write_app_order
	compile clang -flto=thin
	for linker in $LINKERS; do
		# The code generator prints this for each function, and a second run would repeat it.
		cat >noisy <<-'END'
			#!/bin/sh
			case $* in *'-###'*) exec "$@" ;; esac
			"$@" -Wl,-plugin-opt=-debug-pass=Executions,-plugin-opt=jobs=1 2>>passes
		END
		chmod +x noisy
		write_app_order
		: >passes
		expect_runs 1 ./noisy clang -O2 -flto=thin -fuse-ld="$linker" -s main.o app.o parts.o -o app
		once=$(grep -c "Executing.*Assembly Printer' on Function" passes)
		make_order_stale
		: >passes
		expect_runs 2 ./noisy clang -O2 -flto=thin -fuse-ld="$linker" main.o app.o parts.o -o app
		expect_equal "$(grep -c "Executing.*Assembly Printer' on Function" passes)" "$once"
		expect_no_text stderr anew
		expect_app_ordered app
	done
}

test_gcc_lto_generates_its_code_once_and_the_advice_works() {
	compile gcc -g -flto
	mkdir tools out
	printf '%s\n' '#!/bin/sh' "echo >>'$PWD/assembled'" "exec $(command -v as) \"\$@\"" >tools/as
	chmod +x tools/as
	for linker in bfd gold; do
		set -- gcc -B"$PWD/tools" -fuse-ld=$linker -g -O2 -flto -flto-partition=1to1 main.o app.o parts.o -o out/app
		write_app_order
		make_order_stale
		: >assembled
		expect_runs 2 "$@"
		expect_equal "$(wc -l <assembled) $(ls -A out)" '3 app'
		expect_text stderr "patch --linker $linker"
		expect_no_text stderr anew
		mv out/app twice
		orderfile patch --linker $linker app.order twice -o app.order
		expect_runs 1 "$@"
		expect_run out/app run first second helper helper third fourth fifth rare
		cmp out/app twice
	done
}

test_full_lto_says_once_that_its_code_cannot_be_kept() {
	printf '%s\n' run first second third >app.order
	compile clang -flto=full
	set -- clang -O2 -flto=full -fuse-ld=lld main.o app.o parts.o -o app
	expect_runs 1 "$@" -s
	expect_no_text stderr anew
	make_order_stale
	expect_runs 3 "$@" -Wl,-x
	expect_equal "$(grep -c 'generates the code anew' stderr)" 1
}

# expect_failure_after COUNT COMMAND...
expect_failure_after() {
	runs=$1
	shift
	: >links
	expect_status 1 orderfile link --order app.order -- "$SUITE/counted" "$@" -o app
	expect_text stderr 'without a section of its own'
	expect_equal "$(wc -l <links)" "$runs"
}

test_objects_explain_a_failure_without_a_map() {
	write_app_order
	compile gcc
	mv app.o application_with_a_long_name.o
	ar rcs libapp.a application_with_a_long_name.o parts.o
	for linker in $LINKERS; do
		expect_failure_after 1 gcc -fuse-ld="$linker" main.o libapp.a
		expect_text stderr 'libapp.a(application_with_a_long_name.o)'
	done
}

test_own_map_saves_the_link_that_explains_a_failure() {
	write_app_order
	set -- gcc -O2 "$SOURCES/main.c" "$SOURCES/app.c" "$SOURCES/parts.c"
	printf '%s\n' run first third fifth >app.order
	expect_failure_after 3 "$@"
	expect_failure_after 2 "$@" -Wl,-Map,app.map
}

test_compiler_that_cannot_be_asked_still_links() {
	copy_app
	printf '%s\n' '#!/bin/sh' 'case $* in *-###*) exit 1 ;; esac' 'exec gcc "$@"' >shy
	chmod +x shy
	for linker in $LINKERS; do
		expect_runs 2 ./shy -fuse-ld="$linker" main.o app.o parts.o -o app
		expect_app_ordered app
	done
}

run_tests "$@"
