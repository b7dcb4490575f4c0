#!/bin/sh
# patch: families, repairs and their limits, on symbol tables written as nm listings.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/faults.sh
. "$ROOT/tests/support/faults.sh"

# symbols FILE NAME[,ALIAS...][=SIZE]...: one function for each, by rising address.
symbols() {
	symbols_file=$1
	shift
	printf '%s\n' "$@" | awk -F = '{
		count = split($1, names, ",")
		for (i = 1; i <= count; i++) printf "%016x %016x t %s\n", 4096 * NR, $2 ? $2 : 16, names[i]
	}' >"$symbols_file"
}

listed() {
	printf '%s\n' "$@" >order
}

# expect_patched 'NAME...' 'OUTCOME[:RULE]...' [OPTION...]
expect_patched() {
	names=$1 outcomes=$2
	shift 2
	expect_status 0 orderfile patch --format json --report report.json "$@" order new
	expect_equal "$(sed -n 's/^\.text\.//p' stdout | xargs)" "$names"
	expect_equal "$(jq -r '[.entries[] | [.outcome, .rule // empty] | join(":")] | join(" ")' report.json)" \
		"$outcomes"
}

test_name_brings_its_family_and_aliases_with_the_four_statistics() {
	symbols new f.part.0=1 other g,g_alias=2 f=4 f.cold f.constprop.0.isra.0=8 f.other step=32 step=64
	listed .text.g '' .text.f .text.lost .text.step .text.f
	expect_status 0 orderfile patch order new
	expect_lines stdout .text.g .text.g_alias '' .text.f.part.0 '' .text.f '' \
		.text.f.constprop.0.isra.0 '' .text.step '' .text.step ''
	expect_lines stderr 'profiled list size: 5' 'symbols found: 4' 'number of addresses: 6' \
		'total_size: 111' 'order:4: gone: lost' '4 names: 3 exact, 0 repaired, 0 ambiguous, 1 gone'
}

test_clones_listed_brings_a_family_only_for_a_name_that_is_gone() {
	symbols new f f.part.0 g g.isra.0 h.llvm.22.cold h.llvm.22
	listed f g.constprop.3 h.llvm.11 h.llvm.11.cold
	expect_patched 'f g g.isra.0 h.llvm.22 h.llvm.22.cold' \
		'exact repaired:suffix repaired:suffix repaired:suffix' --clones listed
}

test_old_binary_leaves_out_the_clones_that_it_had_too() {
	symbols old f f.part.0=20
	symbols new f f.part.0=20 f.isra.0=30
	listed f
	expect_patched 'f f.isra.0' exact --old-binary old
	expect_patched 'f f.part.0 f.isra.0' exact --old-binary old --clones all
}

test_changed_parameters_are_repaired_where_one_overload_is_new() {
	symbols new _ZNK2ui4View4drawEl _Z4loadi _Z4loadPKcb _Z4savel _Z4saved _ZN1AD0Ev _Z4nameB5cxx11v
	listed _ZN2ui4View4drawEi _Z4loadPKc _Z4loadi _Z4savei _ZN1AD1Ev _Z4namev
	expect_patched '_ZNK2ui4View4drawEl _Z4loadPKcb _Z4loadi _Z4nameB5cxx11v' \
		'repaired:parameters repaired:parameters exact ambiguous:parameters gone repaired:parameters'
	expect_json report.json '.summary | .missing == 2 and .ambiguous == 1 and .gone == 1'
}

test_removed_function_is_not_repaired_into_one_that_the_old_build_had() {
	symbols old _Z4loadi _Z4loadd step.llvm.1=20 step.llvm.2=30 \
		_ZN3app3run17h1111111111abcdefE=40 _ZN3app3run17h2222222222222222E=50
	symbols new _Z4loadd step.llvm.3=30 _ZN3app3run17h3333333333abcdefE=50
	listed _Z4loadi step.llvm.1 _ZN3app3run17h1111111111abcdefE
	expect_patched '' 'gone gone gone' --old-binary old
	expect_text stderr 'orders nothing'
}

test_rust_instances_are_all_taken_unless_the_old_binary_tells_them_apart() {
	symbols old _ZN3app3run17h1111111111abcdefE=40 _ZN3app3run17h2222222222222222E=50
	symbols new _ZN3app3run17h3333333333abcdefE=50 _ZN3app3run17h4444444444444444E=40 \
		_RNvCs9xyz_3app4stop
	listed _ZN3app3run17h1111111111abcdefE _RNvCs1ab_3app4stop
	expect_patched '_ZN3app3run17h3333333333abcdefE _ZN3app3run17h4444444444444444E _RNvCs9xyz_3app4stop' \
		'ambiguous:rust_hash repaired:rust_hash'
	expect_patched '_ZN3app3run17h4444444444444444E _RNvCs9xyz_3app4stop' \
		'repaired:rust_hash repaired:rust_hash' --old-binary old
}

test_versions() {
	cat >new.c <<-'EOF'
		int plain(void) { return 0; }
		int first(void) { return 1; }
		int second(void) { return 2; }
		__asm__(".symver first,two@V1; .symver second,two@@V2");
	EOF
	echo 'V1 {}; V2 {} V1;' >versions
	gcc -shared -fuse-ld=bfd -Wl,--version-script=versions new.c -o new
	listed plain@@V3 two@@V1 two@V2 plain@plt
	expect_patched 'plain first two@V1 second two@@V2' \
		'repaired:version repaired:version repaired:version gone'
}

test_demangled_names_in_a_trace_match_and_overloads_get_a_warning() {
	symbols new main _ZN2ui4drawEi _ZN2ui4drawEl _ZN2ui4sizeEv _Z5parsePKc _ZN2ui4showEi _ZN2ui4showEl \
		_ZN3app3run17h1111111111abcdefE _Z4sortISt6vectorIiSaIiEEEvT_
	printf 'main;%s 1\n' 'ui::draw(long)' ui::size parse ui::show app::run::h0123456789abcdef \
		'void sort<std::vector<int, std::allocator<int>>>(std::vector<int, std::allocator<int>>)' >folded
	orderfile merge -o merged.trace folded
	expect_status 0 orderfile functions --no-demangle -b new merged.trace
	sort stdout >found
	expect_lines found _Z4sortISt6vectorIiSaIiEEEvT_ _Z5parsePKc _ZN2ui4drawEl _ZN2ui4showEi \
		_ZN2ui4showEl _ZN2ui4sizeEv _ZN3app3run17h1111111111abcdefE main
	expect_text stderr "such as 'ui::show' fit several functions"
}

test_max_missing_fails_and_leaves_the_file_as_it_was() {
	symbols new a b c
	listed a b c lost
	expect_status 0 orderfile patch --max-missing 25 order new
	expect_status 1 orderfile patch --max-missing 24 --report report.txt order new -o order
	expect_text stderr '1 of its 4 names' --max-missing
	expect_lines order a b c lost
	expect_lines report.txt 'order:1: exact: a' 'order:2: exact: b' 'order:3: exact: c' \
		'order:4: gone: lost' '4 names: 3 exact, 0 repaired, 0 ambiguous, 1 gone'
}

test_missing_or_stripped_binary_is_an_error() {
	listed main
	expect_status 2 orderfile patch order 'no such file'
	expect_text stderr 'no such file'
	echo 'int main(void) { return 0; }' | gcc -s -x c - -o stripped
	expect_status 2 orderfile patch order stripped
	expect_text stderr stripped
}

test_control_characters_do_not_reach_the_terminal() {
	symbols new main
	printf 'main\nbad\033[2Jname\n' >order
	expect_status 0 orderfile patch order new
	expect_text stderr 'bad\x1b[2Jname'
}

test_repairs_survive_any_failed_allocation() {
	for build in 1 2; do
		gcc -shared -nostdlib -x c - -o "app$build" <<-EOF
			static void a(void) __asm__("_ZN1m1g17h0123456789abcde${build}E");
			static void b(void) __asm__("_ZN1m1g17hfedcba987654321${build}E");
			static void a(void) {}
			static void b(void) {}
			void _Z1fPA${build}_i(void) { a(); b(); }
		EOF
	done
	listed _ZN1m1g17h0123456789abcde1E _Z1fPA1_i
	expect_survival patch --old-binary app1 order app2
	expect_status 0 orderfile patch --old-binary app1 order app2
	expect_lines stdout .text._ZN1m1g17h0123456789abcde2E '' .text._Z1fPA2_i ''
}

run_tests "$@"
