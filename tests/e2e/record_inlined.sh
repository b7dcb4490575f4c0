#!/bin/sh
# record --inlined, against llvm-dwarfdump and callgrind, and with debug information that lies.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"
# shellcheck source=../support/record_sites.sh
. "$ROOT/tests/support/record_sites.sh"
# shellcheck source=../support/oracles.sh
. "$ROOT/tests/support/oracles.sh"

# claimed_entries BINARY: "ADDRESS NAME" for each inlined copy.
claimed_entries() {
	llvm-dwarfdump --debug-info "$1" | awk '
		function hex(text) { sub(/^.*0x0*/, "0x", text); sub(/[^0-9a-fx].*/, "", text); return text }
		function finish() { if (is_copy && (entry || start)) print entry ? entry : start, name }
		/^0x/ { finish(); is_copy = $2 == "DW_TAG_inlined_subroutine"; entry = start = "" }
		$1 == "DW_AT_abstract_origin" { split($0, quoted, "\""); name = quoted[2] }
		$1 == "DW_AT_entry_pc" { entry = hex($2) }
		$1 == "DW_AT_low_pc" { start = hex($2) }
		$1 ~ /^\[0x/ && !start { start = hex($1) }' | sort -u
}

# expect_agrees_with_callgrind PROGRAM: a copy at a function's entry has no record of its own.
expect_agrees_with_callgrind() {
	expect_status 0 record --inlined "./$1"
	expect_no_text stderr warning
	expect_no_text trace unwatched
	executed_addresses "$PWD/$1" >executed
	expect_same_file stdout plain
	function_addresses "$1" >entries
	claimed_entries "$1" | cut -d ' ' -f 1 | sort -u | comm -23 - entries >claimed
	comm -12 claimed executed >expected
	reached >actual
	expect_same_file actual expected
	comm -23 claimed executed | grep -q . || fail 'every copy ran'
}

# Without alignment, so that no copy starts in padding.
test_c_with_each_compiler_and_version() {
	for build in 'gcc -gdwarf-4' 'gcc -gdwarf-5 -flto' 'gcc -g1 -no-pie -fno-pie' \
		'clang -gdwarf-4 -falign-loops=1' 'clang -gdwarf-5 -flto=thin -fuse-ld=lld -falign-loops=1'; do
		$build -O2 -pthread "$SOURCES/inlining.c" -o app
		expect_agrees_with_callgrind app
	done
}

test_landing_pads_and_templates() {
	cat >app.cc <<-'END'
		#include <cstdio>
		#include <stdexcept>
		#include <string>
		#include <vector>
		__attribute__((noinline)) void fill(int count) {
			std::vector<std::string> words(count, std::string(40, 'x'));
			words.emplace_back(words.at(2 * count));
		}
		int main(int count, char **) {
			try { fill(count); } catch (const std::exception &) { std::puts("caught"); }
		}
	END
	g++ -O2 -g app.cc -o app
	expect_agrees_with_callgrind app
}

# names_reached BINARY
names_reached() {
	claimed_entries "$1" >claims
	reached | join - claims | cut -d ' ' -f 2 | sort -u
}

test_threads_and_children() {
	build inlining -g
	FORK=yes record --inlined ./inlining >stdout
	names_reached inlining >names
	expect_text names only_in_thread only_in_child
	expect_no_text names never_runs
}

test_copy_that_starts_in_padding() {
	cat >app.c <<-'END'
		static inline int walk(const volatile char *text) { int n = 0; while (text[n]) n++; return n; }
		int main(int count, char **words) {
			__asm__ volatile("jmp 1f; .globl padding; padding: .nops 11; 1:");
			return walk(words[count - 1]) == 0;
		}
	END
	clang -O2 -gdwarf-4 -S app.c
	sed -i '/DW_TAG_inlined_subroutine/,$s/\.quad\t\.Ltmp[0-9]* *# DW_AT_low_pc/.quad padding/' app.s
	clang app.s -o app
	record --inlined ./app
	expect_equal "$(reached)" "$(nm app | sed -n 's/^0*\(.*\) T padding/0x\1/p')"
}

test_other_results_do_not_change() {
	build inlining -g -ffunction-sections
	mkdir plain
	record --inlined ./inlining >stdout
	orderfile record -o plain/trace ./inlining >stdout
	expect_equal "$(head -n 1 plain/trace)" 'orderfile-trace 1 completed'
	expect_equal "$(head -n 1 trace)" 'orderfile-trace 2 completed'
	for command in generate functions coverage pages; do
		orderfile $command trace >with
		(cd plain && orderfile $command trace) >without
		expect_same_file with without
	done
	orderfile merge trace -o merged
	expect_same_file merged trace
}

test_no_debug_information_is_a_warning_and_is_not_called_watched() {
	for flags in -g0 '-g -gsplit-dwarf'; do
		# shellcheck disable=SC2086
		build inlining $flags
		expect_status 0 record --inlined ./inlining
		expect_text stderr 'inlined functions cannot be recorded' 'build with -g'
		expect_no_text trace watched
	done
}

test_false_claims_about_x86_code() {
	expect_only_true_claims_trapped gcc
	expect_only_true_claims_trapped 'gcc -no-pie'
}

test_debug_information_of_another_build_does_no_harm() {
	gcc -O3 -g -pthread -fno-omit-frame-pointer -fstack-protector-all "$SOURCES/inlining.c" -o other
	build inlining -g
	./inlining >plain
	for section in info abbrev rnglists str line line_str; do
		objcopy --dump-section .debug_$section=content other
		objcopy --update-section .debug_$section=content inlining
	done
	expect_status 0 record --inlined ./inlining
	expect_same_file stdout plain
}

test_debug_file_with_other_functions_in_the_same_room_is_refused() {
	echo 'int a(int n) { return n; }' >a.c
	echo 'int b(int n) { return n * n * n / 7; } int main(void) { return 0; }' >b.c
	gcc -g -Wl,--build-id=none a.c b.c -o app
	gcc -g -Wl,--build-id=none b.c a.c -o other
	objcopy --only-keep-debug other other.debug
	strip app
	expect_status 125 record --inlined --debug-file other.debug ./app
	expect_text stderr 'not the debug file of' 'its code differs'
}

run_tests "$@"
