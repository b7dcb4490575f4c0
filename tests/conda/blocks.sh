#!/bin/sh
# The block map and the block list of the newest clang, from $CONDA_TOOLS.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/oracles.sh
. "$ROOT/tests/support/oracles.sh"
# shellcheck source=../support/blocks.sh
. "$ROOT/tests/support/blocks.sh"

READOBJ=$CONDA_TOOLS/bin/llvm-readobj
CLANG_CXX="$CONDA_TOOLS/bin/clang --driver-mode=g++ --no-default-config --target=x86_64-linux-gnu
	--gcc-toolchain=/usr --sysroot=/ -fuse-ld=lld"

# expect_whole_way MAP-FLAG FLAG...
expect_whole_way() {
	map_flag=$1
	shift
	cxx "$map_flag" "$@" -o before
	expect_blocks_as_executed "$PWD/before" b e
	orderfile generate trace -o order --blocks-output blocks
	split_app "$@"
	expect_nothing_cold_runs "$PWD/app" b e
	expect_same_behaviour ./before ./app
	expect_blocks_as_executed "$PWD/app" a b c d e f
}

test_without_lto() {
	copy_sources
	expect_whole_way -fbasic-block-address-map -g1 -gdwarf-4 main.cc sub/other.cc
	expect_status 1 split_app -DCHANGED -g1 -gdwarf-4 main.cc sub/other.cc
	expect_text stderr 'made from other code'
}

test_thin_lto() {
	copy_sources
	cxx -flto=thin -c main.cc sub/other.cc
	expect_whole_way -Wl,--lto-basic-block-address-map -flto=thin main.o other.o
}

test_a_map_with_hashes_and_profiles() {
	copy_sources
	cxx -fbasic-block-address-map -mllvm -emit-bb-hash \
		-mllvm -pgo-analysis-map=func-entry-count,bb-freq,br-prob main.cc sub/other.cc -o app
	expect_blocks_as_executed "$PWD/app" d f
}

test_aarch64_is_split_and_unwinds() {
	copy_sources
	export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
	CLANG_CXX="$CLANG_CXX --target=aarch64-linux-gnu -no-pie" EMULATOR=qemu-aarch64
	cxx -fbasic-block-address-map main.cc sub/other.cc -o before
	train ./before a
	split_app main.cc sub/other.cc
	nm app >symbols
	expect_text symbols _Z5raisei.cold _Z7attempti.cold
	expect_same_behaviour ./before ./app
	expect_blocks_as_emulated app a b c d e f
	expect_status 1 split_app -DCHANGED main.cc sub/other.cc
	expect_text stderr 'made from other code'
}

test_parts_for_several_runs_unwind_on_aarch64() {
	copy_sources
	export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
	CLANG_CXX="$CLANG_CXX --target=aarch64-linux-gnu -no-pie" EMULATOR=qemu-aarch64
	cxx -fbasic-block-address-map scenarios.cc -o before
	train_scenarios ./before
	split_app scenarios.cc
	nm app >symbols
	expect_text symbols _Z4stepILi7EEvi.__part.2
	expect_same_scenarios ./before ./app
}

run_tests "$@"
