#!/bin/sh
# What clang's order file instrumentation and BOLT write, and code that instrumentation cannot see.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/readers.sh
. "$ROOT/tests/support/readers.sh"

RUNTIME=$BUILD/lib/liborderfile-rt.a

setup_suite() {
	link_story
}

test_order_file_instrumentation_of_clang() {
	printf '%s\n' 'int __llvm_orderfile_dump(void);' \
		'__attribute__((destructor)) static void dump(void) { __llvm_orderfile_dump(); }' >dump.c
	clang-19 -c dump.c
	clang-19 -O1 -fno-inline -fno-exceptions -forder-file-instrumentation \
		-mllvm -orderfile-write-mapping=mapping.txt -c "$PROGRAMS"/readers/story.c \
		"$PROGRAMS"/readers/render.c "$PROGRAMS"/readers/tables.cc
	clang-19 -forder-file-instrumentation ./*.o -o app
	LLVM_PROFILE_FILE=$PWD/app.profraw orderfile record -o trace ./app
	orderfile functions --no-demangle trace | awk 'NR == FNR { mapped[$3] = 1; next }
		mapped[$1] && !seen[$1]++' mapping.txt - >expected
	expect_text expected main parse render _Z3mixIlET_S0_ worker
	list_functions mapping.txt app.profraw.order
	expect_same_file stdout expected
	list_functions -b "$SUITE/relinked" - <app.profraw.order
	uniq stdout >actual
	expect_same_file actual expected
	mkdir runs
	cp app.profraw.order runs/first
	cp app.profraw.order mapping.txt runs
	expect_equal "$(events runs | grep -c '^run order,complete')" 2
	expect_no_text stderr warning
}

test_instrumentation_of_bolt() {
	gcc "$SUITE"/plain/*.o -Wl,--emit-relocs -o app
	/usr/lib/llvm-19/bin/llvm-bolt -instrument -instrumentation-file=app.fdata app -o traced >log 2>&1
	./traced
	events -b app app.fdata >actual
	expect_text actual 'run costs,edges ' 'edge 0 parse step 3' 'edge 0 render step 1'
	orderfile record -o trace ./app
	list_story -b app trace
	sort story >expected
	list_story -b app app.fdata
	sort story >actual
	expect_same_file actual expected
	orderfile generate -b app --algorithm c3 --linker lld app.fdata >order
	expect_text order main parse
	expect_no_text order never_called @PLT
}

# Ten files, each with an outlined function for its hot code and a page of other code.
write_outlined_program() {
	calls=
	for i in $(seq 10); do
		{
			echo 'extern volatile int a, b, c;'
			for name in hot cold; do
				echo "void $name$i(int x) { if (x == 1) c = 0;"
				echo "a = b + $i; b = c ^ 77; c = a * 13; a = b - 5; b = c | 9; }"
			done
			echo "void filler$i(void) { __asm__ volatile(\".fill 8192, 1, 0\"); }"
		} >"part$i.c"
		[ "$i" -gt 8 ] || calls="$calls void hot$i(int); hot$i(2);"
	done
	echo "volatile int a, b, c; int main(void) { $calls return 0; }" >main.c
}

# pages_of TRACE: of 4 KiB, in the program `app`.
pages_of() {
	orderfile pages -b app "$1" 2>stderr | awk '$1 == 4 && $2 == "KiB" { print $4 }'
}

test_outlined_code_is_ordered_with_its_callers() {
	write_outlined_program
	set -- clang-19 --target=aarch64-linux-gnu -fuse-ld=lld
	"$@" -Oz -ffunction-sections -Qunused-arguments -c ./*.c
	"$@" ./*.o -o app
	export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
	orderfile record -o exact.trace qemu-aarch64 ./app
	orderfile functions exact.trace >ran
	expect_text ran OUTLINED_FUNCTION_0
	grep -v OUTLINED ran >blind
	expect_equal "$(pages_of blind)" "$(pages_of exact.trace)"
	expect_empty stderr
	for trace in exact.trace blind; do
		expect_status 0 orderfile generate -b app -o "$trace.order" "$trace"
		expect_equal "$(grep -c OUTLINED_FUNCTION_0 "$trace.order")" 1
	done
	expect_text stderr "$(grep -c OUTLINED ran) outlined functions may have run"
	expect_same_file blind.order exact.trace.order
	expect_status 0 orderfile coverage -b app blind
	expect_text stderr 'none is counted as run'
	orderfile link --order blind.order -- "$@" ./*.o -o app
	orderfile record -o exact.trace qemu-aarch64 ./app
	[ "$(pages_of exact.trace)" -le 3 ] || fail 'the outlined code has stayed behind'
	nm -S app >listing
	expect_status 0 orderfile generate -b listing blind
	expect_text stderr 'all are taken to run'
}

test_versions_of_target_clones_are_ordered_with_their_callers() {
	cat >app.c <<-'END'
		#define VERSIONS __attribute__((target_clones("sse4.2", "default")))
		VERSIONS int kernel(int n) { return n * 3; }
		VERSIONS int unused(int n) { return n * 5; }
		int never_called(int n) { return unused(n); }
		int main(int count, char **arguments) { return kernel(count) != 3; }
	END
	gcc -O1 -finstrument-functions app.c "$RUNTIME" -o traced
	./traced
	for flags in -pie -no-pie -static -fno-plt -fuse-ld=lld '-shared -fPIC' \
		'-fcf-protection -Wl,-z,ibtplt'; do
		# shellcheck disable=SC2086
		gcc -O1 $flags app.c -o app
		expect_status 0 orderfile generate -b app --module traced orderfile-logs
		expect_text stdout kernel.resolver kernel.sse4_2 kernel.default
		expect_no_text stdout unused
		expect_text stderr target_clones
	done
	gcc -O1 app.c -o app
	orderfile record ./app
	expect_status 0 orderfile generate -b app orderfile.trace
	expect_equal "$(grep -c -e sse4_2 -e default stdout)" 1
	expect_no_text stderr target_clones
}

run_tests "$@"
