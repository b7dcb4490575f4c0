#!/bin/sh
# With several runs, a function's blocks go into parts by the runs that use them.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/oracles.sh
. "$ROOT/tests/support/oracles.sh"
# shellcheck source=../support/blocks.sh
. "$ROOT/tests/support/blocks.sh"

setup_suite() {
	copy_sources
	cxx -fbasic-block-address-map -fuse-ld=lld scenarios.cc -o before
	train_scenarios ./before
	compile_with_list -funique-basic-block-section-names
	split_app -fuse-ld=lld scenarios.o
}

compile_with_list() {
	cxx -fbasic-block-address-map -fbasic-block-sections=list=blocks -c scenarios.cc "$@"
}

copy_suite() {
	cp -R "$SUITE/." .
}

# count_pages BINARY ARGUMENT: sets PAGES and LIMIT, by callgrind.
count_pages() {
	executed_addresses "$PWD/$1" "$2" >addresses
	executed_pages "$1" addresses >counted
	read -r PAGES LIMIT <counted
}

test_each_run_stays_near_its_limit() {
	copy_suite
	mv app parted
	mv order parted.order
	mv blocks parted.blocks
	train_scenarios ./before --algorithm balanced
	expect_no_text order __part
	split_app -fuse-ld=lld scenarios.cc
	for each in a b c; do
		count_pages app $each
		unparted=$PAGES
		count_pages parted $each
		[ "$PAGES" -lt "$unparted" ] || fail "$each: $PAGES pages, and $unparted without parts"
		[ "$PAGES" -le $((LIMIT + 3)) ] || fail "$each: $PAGES pages for a limit of $LIMIT"
		set -- --page-size 512 --format json $each.trace
		linked=$(orderfile pages -b parted "$@" | jq '.traces[0].blocks.pages')
		expect_status 0 orderfile pages --order parted.order --blocks parted.blocks "$@"
		expect_json stdout "(.traces[0].blocks.pages - $linked | fabs) <= 2"
	done
}

test_each_linker_places_the_parts() {
	copy_suite
	sed -n 's/^\.text\.\(_Z4step\)/\1/p' order >expected
	for linker in lld bfd gold; do
		expect_status 0 split_app -fuse-ld=$linker scenarios.o
		expect_no_text stderr 'linking again'
		expect_same_scenarios ./before ./app
		nm -n app | awk '$3 ~ /^_Z4step/ && $3 !~ /\.(cold|eh)$/ { print $3 }' >actual
		expect_same_file actual expected
		expect_status 0 orderfile check --max-missing 0 --blocks blocks order app
	done
}

test_lto() {
	copy_sources
	cxx -flto -c scenarios.cc
	cxx -flto -fuse-ld=lld -Wl,--lto-basic-block-address-map scenarios.o -o before
	train_scenarios ./before
	for linker in lld bfd; do
		expect_status 0 split_app -flto -fuse-ld=$linker scenarios.o
		expect_no_text stderr 'linking again'
		expect_same_scenarios ./before ./app
	done
}

test_parts_that_are_not_placed_fail_the_check() {
	copy_suite
	grep -v __part order >functions
	orderfile link --order functions --blocks blocks -- clang++-19 -fuse-ld=lld scenarios.o -o near
	expect_status 1 orderfile check --blocks blocks order near
	expect_status 1 orderfile check --blocks blocks functions app

	compile_with_list
	expect_status 0 split_app -fuse-ld=lld scenarios.o
	expect_status 1 split_app -fuse-ld=bfd scenarios.o
	expect_text stderr -funique-basic-block-section-names
}

test_other_clusters_fail_the_check() {
	copy_suite
	awk '/^f/ { n = 0 } /^c/ && ++n > 1 { next } 1' blocks >fewer
	sed -z 's/\nc \([1-9]\)/ \1/g' blocks >joined
	for list in fewer joined; do
		expect_status 1 orderfile check --blocks $list --format json order app
		expect_json stdout '([.blocks.problems[].kind] | unique) == ["not-split"]'
	done
	sed '0,/^c [1-9].*/s//& 0/' blocks >twice
	expect_status 2 orderfile check --blocks twice order app
	expect_text stderr 'listed twice'
}

test_every_spelling_keeps_the_parts() {
	copy_suite
	orderfile patch --max-missing 0 order before >patched
	expect_same_file patched order
	train_scenarios ./before --linker lld
	mv order generated
	orderfile patch --linker lld patched before >from-before
	orderfile patch --linker lld patched app >from-app
	for list in generated from-before from-app; do
		cxx -fuse-ld=lld scenarios.o -Wl,--symbol-ordering-file,$list,--no-warn-symbol-ordering -o by-hand
		expect_status 0 orderfile check --blocks blocks patched by-hand
		expect_status 0 orderfile check --blocks blocks $list app
	done
	orderfile patch --linker gold patched before >for-gold
	cxx -fuse-ld=gold scenarios.o -Wl,--section-ordering-file,for-gold -o by-hand
	expect_status 0 orderfile check --blocks blocks patched by-hand
	expect_status 0 orderfile check --blocks blocks for-gold by-hand

	orderfile generate --output-dir orders --blocks-output lists a.trace b.trace c.trace
	expect_same_file orders/before.order patched
}

test_the_order_serves_a_build_that_is_not_split() {
	copy_suite
	orderfile link --max-missing 0 --order order -- clang++-19 -O2 -ffunction-sections scenarios.cc -o whole
}

test_runs_that_are_alike_make_no_parts() {
	copy_suite
	orderfile generate a.trace -o order --blocks-output once
	expect_no_text order __part
	cp a.trace again.trace
	orderfile generate a.trace again.trace -o order --blocks-output twice
	expect_same_file twice once
	orderfile generate --holdout 1 a.trace b.trace -o order --blocks-output held
	expect_same_file held once
}

test_options_of_the_order() {
	copy_suite
	echo _Z4stepILi7EEvi >first
	echo _Z4stepILi8EEvi >left
	train_scenarios ./before --first first --leave-out left --budget 20000 --phase 1:c.trace
	expect_equal "$(head -n 1 order)" .text._Z4stepILi7EEvi
	expect_no_text order _Z4stepILi7EEvi.__part _Z4stepILi8EEvi
	expect_text order __part
	split_app -fuse-ld=lld scenarios.cc
}

test_an_old_clang_for_aarch64_divides_no_function_with_a_frame() {
	copy_sources
	export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
	CLANG_CXX='clang++-19 --target=aarch64-linux-gnu -fuse-ld=lld -no-pie' EMULATOR=qemu-aarch64
	cxx -fbasic-block-address-map scenarios.cc -o before
	train_scenarios ./before
	expect_no_text order Evi.__part
	split_app scenarios.cc
	expect_same_scenarios ./before ./app
}

test_a_whole_build_with_cmake() {
	copy_sources
	cat >CMakeLists.txt <<-'END'
		cmake_minimum_required(VERSION 3.21)
		project(app CXX)
		find_package(orderfile REQUIRED)
		orderfile_apply_all(ORDER_DIR orders BLOCKS lists)
		add_executable(app scenarios.cc)
		target_compile_options(app PRIVATE -flto=thin)
		target_link_options(app PRIVATE -flto=thin -fuse-ld=lld -Wl,--lto-basic-block-address-map)
	END
	cmake -B build -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS=-O2 \
		-Dorderfile_DIR="$ROOT/tools/integration/cmake" -DORDERFILE_ENABLE=OFF
	cmake --build build
	train_scenarios build/app
	cp build/app before
	orderfile generate --output-dir orders --blocks-output lists a.trace b.trace c.trace
	cmake -B build -DORDERFILE_ENABLE=ON
	cmake --build build
	expect_status 0 orderfile check --blocks lists/app.blocks orders/app.order build/app
	expect_same_scenarios ./before build/app
}

run_tests "$@"
