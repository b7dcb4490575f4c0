#!/bin/sh
# Coverage by source function of optimised builds, against gcov and llvm-cov on unoptimised ones.
# The programs are those whose sources Debian installs: Duktape, GoogleTest and regex-syntax.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../../../tests/support/source_oracle.sh
. "$ROOT/tests/support/source_oracle.sh"

DRIVERS=$ROOT/tools/bench/coverage
GTEST=/usr/src/googletest/googletest

# judge LABEL name|line PROGRAM [OPTION...]: against the file `oracle`.
judge() {
	label=$1 key=$2 program=$3
	shift 3
	orderfile record --inlined -o trace -- "$program" >/dev/null 2>&1
	our_functions "$key" "$@" trace >ours
	compare_with_oracle oracle ours
	figure "$label: % found of the $RAN that ran" "$FOUND" '>=' 96
	figure "$label: % of those called run that did not" "$WRONG" '<=' 1
}

# against_gcov NAME name|line 'COMPILER...' ARGUMENT...: the first compiler makes the oracle.
against_gcov() {
	name=$1 by=$2 compilers=$3
	shift 3
	mkdir "$name" && cd "$name"
	"${compilers%% *}" -O0 --coverage "$@" -o counted
	./counted >/dev/null
	gcov_functions "$by" . >oracle
	for compiler in $compilers; do
		$compiler -O2 -g "$@" -o "$compiler"
		judge "$name, $compiler" "$by" "./$compiler"
	done
	cd ..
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

table 'Source functions at -O2, against counters at -O0'
against_gcov Duktape name 'gcc clang' -I/usr/share/duktape /usr/share/duktape/duktape.c \
	"$DRIVERS/evaluate.c" -lm
against_gcov GoogleTest line 'g++ clang++' -I$GTEST -I$GTEST/include $GTEST/src/gtest-all.cc \
	$GTEST/src/gtest_main.cc $GTEST/samples/sample[12].cc $GTEST/samples/sample[1237]_unittest.cc

build_rust counted -C instrument-coverage
LLVM_PROFILE_FILE=counts.profraw ./counted >/dev/null
llvm-profdata-19 merge counts.profraw -o counts
LLVM_COV=llvm-cov-19 llvm_cov_functions counted counts >oracle
build_rust optimised -C opt-level=2 -g
judge 'regex-syntax, rustc' line ./optimised --exclude '/rustc/*'
