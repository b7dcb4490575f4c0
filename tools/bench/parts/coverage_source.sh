#!/bin/sh
# Coverage by source function of optimised builds, against gcov and llvm-cov on unoptimised ones.
# The programs are those whose sources Debian installs: Duktape, GoogleTest and regex-syntax.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../../../tests/support/source_oracle.sh
. "$ROOT/tests/support/source_oracle.sh"

DRIVERS=$ROOT/tools/bench/coverage
GTEST=/usr/src/googletest/googletest

# judge LABEL ORACLE [LEAST_FOUND MOST_WRONG]: the file `ours`.
judge() {
	compare_with_oracle "$2" ours
	figure "$1: % found of the $RAN that ran" "$FOUND" ${3:+'>=' "$3"}
	figure "$1: % of those that left no code" "$ABSENT"
	figure "$1: % of those called run that did not" "$WRONG" ${4:+'<=' "$4"}
}

# run_recorded PROGRAM name|line: makes the file `ours`.
run_recorded() {
	orderfile record --inlined -o trace -- "$1" >/dev/null 2>&1
	our_functions "$2" trace >ours
}

measure_c() {
	set -- -I/usr/share/duktape /usr/share/duktape/duktape.c "$DRIVERS/evaluate.c" -lm
	mkdir c
	gcc -O0 --coverage "$@" -o c/counted
	c/counted
	gcov_functions name c >oracle
	for compiler in gcc clang; do
		$compiler -O2 -g "$@" -o c/$compiler
		run_recorded c/$compiler name
		judge "Duktape, $compiler" oracle 96 1
	done
}

measure_cpp() {
	set -- -I$GTEST -I$GTEST/include $GTEST/src/gtest-all.cc $GTEST/src/gtest_main.cc \
		$GTEST/samples/sample[12].cc $GTEST/samples/sample[1237]_unittest.cc
	mkdir cpp
	g++ -O0 --coverage "$@" -o cpp/counted
	cpp/counted >/dev/null
	gcov_functions line cpp $GTEST >oracle
	gcov_functions line cpp >oracle_with_library
	for compiler in g++ clang++; do
		$compiler -O2 -g "$@" -o cpp/$compiler
		run_recorded cpp/$compiler line
		judge "GoogleTest, $compiler" oracle
		judge "The same with the standard library's headers" oracle_with_library
	done
}

# build_rust OUTPUT FLAG...
build_rust() {
	output=$1
	shift
	set -- --edition 2018 --cap-lints allow "$@"
	rustc "$@" --crate-type lib --crate-name regex_syntax --cfg 'feature="unicode-case"' \
		--cfg 'feature="unicode-perl"' --cfg 'feature="unicode-script"' \
		/usr/share/cargo/registry/regex-syntax-0.6.*/src/lib.rs
	rustc "$@" --extern regex_syntax=libregex_syntax.rlib "$DRIVERS/patterns.rs" -o "$output"
}

measure_rust() {
	build_rust counted -C instrument-coverage
	LLVM_PROFILE_FILE=counts.profraw ./counted >/dev/null
	llvm-profdata-19 merge counts.profraw -o counts
	LLVM_COV=llvm-cov-19 llvm_cov_functions counted counts >oracle
	build_rust optimised -C opt-level=2 -g
	run_recorded ./optimised line
	judge 'regex-syntax, rustc' oracle
}

table 'Source functions at -O2, against counters at -O0'
measure_c
measure_cpp
measure_rust
