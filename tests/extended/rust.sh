#!/bin/sh
# Rust programs, built by rustc and by Cargo.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/drift.sh
. "$ROOT/tests/support/drift.sh"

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

test_rust_whose_hashes_have_all_changed() {
	rustc --edition 2021 -O -C metadata=old "$SOURCES/generic.rs" -o old
	orderfile record -o old.trace -- ./old
	orderfile generate old.trace -o app.order
	for flags in '' '--old-binary old'; do
		ORDERFILE_ORDER=app.order ORDERFILE_FLAGS="--max-misplaced 0 --max-missing 0 $flags" \
			rustc --edition 2021 -O -C metadata=new -C linker="$ROOT/tools/integration/orderfile-cc" \
			"$SOURCES/generic.rs" -o new
		expect_equal "$(./new)" "$(./old)"
		expect_status 0 orderfile check --format json app.order new
		expect_json stdout '.repaired >= 5 and .missing == 0'
	done
	expect_status 1 orderfile check --max-misplaced 0 app.order new
	expect_text stderr 'to prove it, add --old-binary'
	expect_status 0 orderfile check --max-misplaced 0 --old-binary old app.order new
	orderfile record -o new.trace -- ./new
	orderfile generate new.trace -o new.order
	expect_status 0 orderfile check --max-misplaced 0 new.order new
}

test_rust_legacy_hashes() {
	build_rust_pair --cfg small
	expect_order_to_carry_over
	# The instances that did not run are many, so taking all of them is not enough.
	expect_score plain.order 'bytes > 1.3'
}

test_rust_v0_hashes() {
	build_rust_pair --cfg small -C symbol-mangling-version=v0
	expect_order_to_carry_over
}

test_unit_tests_cover_the_program_but_not_its_main() {
	cat >app.rs <<-'EOF'
		fn main() { println!("{}", shown(1u8) + &shown("s") + &spare()); }
		#[inline(never)] fn shown<T: std::fmt::Debug>(value: T) -> String { format!("{:?}", value) }
		#[inline(never)] fn spare() -> String { std::env::args().collect() }
		#[test] fn shows() { assert_eq!(shown(unsafe { std::ptr::read_volatile(&1u8) }), "1"); }
	EOF
	rustc --edition 2021 -g app.rs -o app
	rustc --edition 2021 -g --test -C metadata=test app.rs -o checks
	orderfile record --inlined -o trace -- ./checks
	for unit in 'binary:app::shown app::main app::shown app::spare' 'source:app::shown app::main app::spare'; do
		expect_status 0 orderfile coverage --shipped app --unit "${unit%%:*}" -i app.rs --format csv trace
		expect_equal "$(awk -F , 'NR > 1 { print $6 == "false", $2 }' stdout | sort | cut -c 3- | xargs)" \
			"${unit#*:}"
		expect_equal "$(grep -c ,true, stdout)" 1
	done
}

run_tests "$@"
