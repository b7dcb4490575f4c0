#!/bin/sh
# The matrix of doc/reference/linkers.md. Every cell links, runs, and is in order by nm and by
# `check`.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"

# cell KIND COMPILER FLAG...
cell() {
	kind=$1
	shift
	echo "cell: $kind $*"
	if [ "$kind" = shared ]; then
		link_app "$@" -shared app.o parts.o -o ordered
		gcc main.o ./ordered -o app
		expect_app_runs ./app
	else
		link_app "$@" main.o app.o parts.o -o ordered
		expect_app_runs ./ordered
	fi
}

# row COMPILER
row() {
	write_app_order
	compile "$1" -ffunction-sections -fPIC
	for linker in $LINKERS; do
		cell program "$1" -fuse-ld="$linker" -pie
		expect_app_ordered ordered
		cell program "$1" -fuse-ld="$linker" -no-pie
		expect_app_ordered ordered
		cell shared "$1" -fuse-ld="$linker"
		expect_app_ordered ordered
	done
}

# LTO renames the statics that are called helper, and the order file must still find both.
lto_row() {
	write_app_order
	compile "$1" "$2" -ffunction-sections
	for linker in $3; do
		cell program "$1" "$2" -O2 -fuse-ld="$linker"
		expect_app_ordered ordered
	done
}

test_gcc() {
	row gcc
}

test_clang() {
	row clang
}

test_gcc_lto() {
	lto_row gcc -flto 'bfd gold'
	cell program gcc -O2
	expect_app_ordered ordered
}

test_gcc_lto_with_lld_is_beyond_the_toolchain() {
	write_app_order
	compile gcc -flto
	expect_status 1 gcc -flto -fuse-ld=lld main.o app.o parts.o
	expect_status 2 orderfile link --order app.order -- gcc -flto -fuse-ld=lld main.o app.o parts.o
}

test_clang_thin_lto() {
	lto_row clang -flto=thin "$LINKERS"
}

test_clang_full_lto() {
	compile clang -flto=full
	clang -flto=full -O2 -fuse-ld=lld main.o app.o parts.o -o app
	orderfile record -o app.trace -- ./app
	orderfile generate app.trace -o app.order
	for linker in $LINKERS; do
		cell program clang -flto=full -O2 -fuse-ld="$linker"
		expect_run ordered main run first second helper third helper fourth fifth rare
		expect_status 0 orderfile check app.order ordered
	done
}

test_static_program_with_a_recorded_order() {
	compile gcc -ffunction-sections
	for linker in $LINKERS; do
		gcc -static -fuse-ld="$linker" main.o app.o parts.o -o app
		orderfile record -o app.trace -- ./app
		orderfile generate app.trace -o app.order
		link_app gcc -static -fuse-ld="$linker" main.o app.o parts.o -o app
		expect_run app main run first second helper helper third fourth fifth rare
		expect_app_runs ./app
		expect_status 0 orderfile check app.order app
	done
}

test_cxx_with_a_static_unwinder() {
	g++ -O2 -ffunction-sections -c "$SOURCES/shapes.cc"
	g++ -static-libstdc++ -static-libgcc shapes.o -o shapes
	orderfile record -o shapes.trace -- ./shapes
	orderfile generate shapes.trace -o app.order
	expect_status 1 orderfile check app.order shapes
	link_app g++ -static-libstdc++ -static-libgcc shapes.o -o shapes
	expect_equal "$(./shapes)" 183
	expect_status 0 orderfile check --format json app.order shapes
	expect_json stdout '.misplaced == 0 and
		any(.problems[]; .name == "_Unwind_RaiseException" and .kind == "toolchain")'
}

test_cxx_thunks_share_a_section_with_their_function() {
	g++ -O2 -fno-devirtualize -ffunction-sections -c "$SOURCES/thunks.cc"
	g++ thunks.o -o thunks
	orderfile record -o thunks.trace -- ./thunks
	orderfile generate thunks.trace -o app.order
	expect_text app.order _ZThn8_N4Both5rightEv
	expect_no_text app.order _ZThn8_N4Both5otherEv
	for linker in $LINKERS; do
		link_app g++ -fuse-ld="$linker" thunks.o -o linked
		orderfile generate --linker "$linker" thunks.trace -o order
		link_by_hand "$linker" order thunks.o -lstdc++ -o by-hand
		for binary in linked by-hand; do
			./$binary
			expect_run $binary main _ZN4Both5rightEv _ZThn8_N4Both5rightEv _ZN4Both5otherEv \
				_ZThn8_N4Both5otherEv _ZN4Both4leftEv
			expect_status 0 orderfile check --max-misplaced 0 app.order $binary
		done
	done
}

test_cxx_with_folding_and_a_recorded_order() {
	for compiler in 'g++ -fno-ipa-icf' clang++; do
		$compiler -O2 -ffunction-sections -c "$SOURCES/shapes.cc"
		g++ shapes.o -o shapes
		orderfile record -o shapes.trace -- ./shapes
		orderfile generate shapes.trace -o app.order
		for linker in bfd 'gold -Wl,--icf=all' 'lld -Wl,--icf=all'; do
			# shellcheck disable=SC2086 # the linker comes with its flag
			link_app g++ -fuse-ld=$linker shapes.o -o shapes -Wl,--gc-sections
			expect_equal "$(./shapes)" 183
			expect_run shapes _ZN5ShapeC1Ei _ZN5ShapeC2Ei main _Z6twin_ai
			expect_status 0 orderfile check --format json app.order shapes
			expect_json stdout '.misplaced == 0 and .missing == 0'
		done
	done
}

run_tests "$@"
