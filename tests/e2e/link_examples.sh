#!/bin/sh
# The integrations, through the examples that use them.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"

# The examples find the integrations by relative paths.
enter_example() {
	mkdir examples tools
	cp -R "$ROOT/examples/$1" examples/
	cp -R "$ROOT/tools/integration" tools/
	cd "examples/$1" || return
}

# Reverses an order file, and dates it after everything that has been built.
reverse() {
	tac "$1" >reversed
	mv reversed "$1"
	touch -d '2 seconds' "$1"
}

test_make() {
	enter_example make
	make CC=gcc CFLAGS=-O1
	expect_run tally main parse_number sort_numbers compare_numbers print_summary
	expect_equal "$(./tally 3 1 2)" 'least 1, median 2, most 3'
	expect_status 0 make -q
	cp tally.order checked-in
	make order
	expect_same_file tally.order checked-in

	reverse tally.order
	expect_status 1 orderfile check tally.order tally
	make
	expect_status 0 orderfile check tally.order tally

	make clean
	make ORDERFILE_ENABLE=0
	expect_status 1 orderfile check tally.order tally
}

test_cmake() {
	enter_example cmake
	mkdir -p "a prefix/bin" "a prefix/lib/cmake"
	cp -R "$ROOT/tools/integration/cmake" "a prefix/lib/cmake/orderfile"
	ln -s "$BUILD/bin/orderfile" "a prefix/bin/"
	for generator in 'Unix Makefiles' Ninja; do
		rm -rf build
		cp "$ROOT/examples/cmake/greet.order" .
		cmake -B build -G "$generator" -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$PWD/a prefix"
		expect_text build/CMakeCache.txt 'a prefix/bin/orderfile'
		cmake --build build
		expect_run build/greet main _ZN7GreeterC1EPKc _ZN7GreeterC2EPKc _ZN7Greeter5greetEPKc
		build/greet you >printed
		expect_lines printed 'hello, you' '1 greeted'

		reverse greet.order
		expect_status 1 orderfile check greet.order build/greet
		cmake --build build
		expect_status 0 orderfile check greet.order build/greet
	done
}

test_cargo() {
	enter_example cargo
	export CARGO_TARGET_DIR="$PWD/target"
	program=target/release/primes
	ORDERFILE_ENABLE=0 cargo build --release --offline
	expect_status 1 orderfile check primes.order $program
	cargo build --release --offline
	expect_status 0 orderfile check primes.order $program
	nm -nC $program | sed -n 's/.* primes::\([a-z_]*\).*/\1/p' >functions
	expect_lines functions main read_limit count_primes is_prime print_count usage

	orderfile record -o primes.trace -- $program 100
	orderfile generate primes.trace -o primes.order
	touch -d '2 seconds' primes.order
	expect_status 1 orderfile check primes.order $program
	cargo build --release --offline
	expect_status 0 orderfile check primes.order $program
	expect_equal "$($program 100)" '25 primes below 100'
	cargo test --release --offline
}

run_tests "$@"
