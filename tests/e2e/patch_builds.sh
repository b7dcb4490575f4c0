#!/bin/sh
# Orders recorded on one real build and carried to another, whose suffixes or hashes all differ.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/drift.sh
. "$ROOT/tests/support/drift.sh"

UNITS=10

test_gcc_lto_numbers() {
	build_lto_pair gcc -flto
	expect_order_to_carry_over
}

test_thin_lto_hashes() {
	build_lto_pair clang -flto=thin -fuse-ld=lld -Wl,--build-id
	expect_order_to_carry_over
}

test_clang_full_lto_numbers_at_a_fixed_address() {
	build_lto_pair clang -flto -fuse-ld=lld -Wl,--build-id -fno-pic -no-pie
	expect_order_to_carry_over
}

test_static_that_is_gone_is_not_taken_for_its_namesake() {
	echo 'static int step(int n) { return n * n + 3; } static int keep(void) { return 0; }
		int first(int n) { return (STEP) + keep(); }' >a.c
	echo 'static int step(int n) { return n; } int first(int);
		int main(int n, char **v) { return n > 5 ? step(n) : !first(n) + !v; }' >b.c
	gcc -D'STEP=step(n)' a.c b.c -o app
	orderfile record -o app.trace -- ./app
	sed -i 's/^static int step[^}]*}//' a.c
	gcc -DSTEP=n a.c b.c -o app
	expect_status 0 orderfile functions -b app app.trace
	expect_text stdout first keep
	expect_no_text stdout step
}

test_static_that_lto_renamed_is_not_taken_for_its_namesake() {
	echo 'volatile int sink;
		static __attribute__((noinline)) int step(int n) { while (n--) sink += n; return sink; }
		__attribute__((noinline)) int first(int n) { return step(n) + 1; }' >a.c
	echo 'extern volatile int sink;
		static __attribute__((noinline)) int step(int n) { return sink * n; }
		int second(int n) { return step(n) + 2; }' >b.c
	echo 'int first(int), second(int);
		int main(int n, char **v) { return n > 5 ? first(n) : second(n) - 2; }' >main.c
	clang -O2 main.c a.c b.c -o app
	orderfile record -o old.trace -- ./app
	orderfile coverage --format json -o old.json old.trace
	for lto in thin full; do
		clang -O2 -flto=$lto -fuse-ld=lld main.c a.c b.c -o app
		expect_status 0 orderfile generate -b app old.trace
		expect_text stdout .text.step.
		orderfile record -o new.trace -- ./app
		expect_status 0 orderfile coverage --baseline old.json --format json new.trace
		expect_json stdout '[.baseline | .no_longer_covered[], .newly_covered[] | .name] -
			["second"] == []'
	done
}

test_thunks_follow_their_function() {
	cat >shapes.cc <<-'EOF'
		struct First { virtual void idle() {} };
		struct Second { virtual int grow(SIZE) = 0; virtual int operator<(SIZE) = 0; };
		struct Both : First, Second { int grow(SIZE) { return 0; } int operator<(SIZE) { return 1; } };
		template <class Signature> struct Slot { static int call() { return 0; } };
		int main() { Both both; Second *s = &both; return s->grow(1) + Slot<void(SIZE)>::call(); }
	EOF
	for compiler in g++ clang++; do
		$compiler -DSIZE=int shapes.cc -o old
		$compiler -DSIZE=long shapes.cc -o new
		nm -j old | grep 'grow\|Bothlt\|call' >order
		orderfile patch --linker lld order new | sort >patched
		nm -j new | grep 'grow\|Bothlt' | sort >expected
		expect_equal "$(wc -l <expected)" 4
		expect_same_file patched expected
	done
}

run_tests "$@"
