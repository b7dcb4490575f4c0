#!/bin/sh
# Coverage by source function.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"
# shellcheck source=../support/source_oracle.sh
. "$ROOT/tests/support/source_oracle.sh"

setup_suite() {
	cat >app.c <<-'EOF'
		volatile int sink; volatile char other;
		static inline void taken(void) { sink = 1; }
		static inline void passed_by(void) { other = 2; }
		static inline void in_idle_code(void) { sink = 3; }
		void idle(void) { sink = 4; in_idle_code(); }
		int main(int count, char **words)
		{
			sink = 5;
			if (count < 2) { taken(); sink = 6; } else { passed_by(); sink = 7; }
			return 0;
		}
	EOF
	gcc -O2 -g app.c -o app
	orderfile record --inlined -o inlined.trace ./app
	orderfile record --inlined -o other.trace ./app other
	orderfile record -o plain.trace ./app
}

# cover STATUS OPTION...
cover() {
	cover_status=$1
	shift
	expect_status "$cover_status" orderfile coverage --unit source --format json "$@"
}

# Our own reader of JSON, with what it needs, is small enough for every run of the tests.
test_real_code_agrees_with_gcov() {
	set -- -D_GNU_SOURCE -I"$ROOT/src" -I"$ROOT/include" "$SOURCES/count_keys.c"
	for part in arena array error groups id_table input json_reader json_writer memory text; do
		set -- "$@" "$ROOT/src/base/$part.c"
	done
	jq --ascii-output '.note = "größe"' "$ROOT/tests/data/coverage-2.json" >input
	gcc -O0 --coverage "$@" -o counted
	./counted input
	gcov_functions name . >oracle
	for compiler in gcc clang; do
		$compiler -O2 -g "$@" -o app
		orderfile record --inlined -o trace -- ./app input
		our_functions name trace >ours
		compare_with_oracle oracle ours
		awk "BEGIN { exit !($RAN >= 40 && $FOUND >= 96 && $WRONG <= 1) }" ||
			fail "$compiler: of $RAN, $FOUND% found, $WRONG% wrong" "$(diff oracle ours)"
	done
}

test_inlined_function_is_unknown_unless_the_recording_watched_it() {
	cover 0 "$SUITE/inlined.trace"
	expect_rows .covered '_start main taken'
	expect_rows '.covered == false' 'idle in_idle_code passed_by'
	cover 0 "$SUITE/plain.trace"
	expect_rows '.covered == null and .unknown' 'passed_by taken'
	expect_rows '.covered == false' 'idle in_idle_code'
	expect_json stdout '.version == 2 and .unit == "source" and .summary.unknown == 2'
	cover 0 "$SUITE/plain.trace" "$SUITE/inlined.trace"
	expect_rows .unknown passed_by
}

test_no_format_says_that_an_unknown_function_never_ran() {
	set -- --unit source "$SUITE/plain.trace"
	expect_status 0 orderfile coverage --by name "$@"
	expect_text stdout 'did not watch them: 2 functions' 'Never ran: 2 functions'
	expect_equal "$(sed '1,/^Never ran/d' stdout | awk '{ print $2 }' | xargs)" 'idle in_idle_code'
	expect_status 0 orderfile coverage --format csv "$@"
	expect_text stdout "taken,taken,$SUITE/app,,0,unknown,$SUITE/app.c,2,unknown"
	for format in lcov cobertura markdown qtools; do
		expect_status 0 orderfile coverage --format $format "$@"
		expect_text stdout in_idle_code
		expect_no_text stdout taken
	done
}

test_unknown_function_passes_no_gate() {
	orderfile coverage --unit source --format json -o old.json "$SUITE/inlined.trace"
	echo taken >required
	for gate in --fail-under=50 --require=required --fail-on-regression; do
		cover 0 --baseline old.json $gate "$SUITE/inlined.trace"
		cover 1 --baseline old.json $gate "$SUITE/other.trace" -e passed_by
		cover 1 --baseline old.json $gate "$SUITE/plain.trace"
		expect_text stderr --inlined
	done
}

test_without_debug_information_nothing_is_said_never_to_have_run() {
	strip --strip-debug "$SUITE/app" -o app
	cover 0 -b app "$SUITE/plain.trace"
	expect_rows .unknown idle
	expect_text stderr 'debug information is lacking'
	orderfile coverage --unit source --format json -o old.json "$SUITE/inlined.trace"
	cover 1 -b app --baseline old.json --fail-on-regression "$SUITE/inlined.trace"
	expect_text stderr 'nothing shows that the inlined functions'
}

test_copies_are_joined_and_namesakes_are_not() {
	cat >shared.h <<-'EOF'
		extern volatile long sink;
		template <class T> __attribute__((noinline)) void store(T value) { sink = value; }
		template <class T> struct Box {
			void fill() { sink = sizeof(T); }
		};
		static __attribute__((noinline)) void in_each_unit(int n) { sink = n; }
		inline void pick(int) { sink = 11; } inline void pick(long) { sink = 12; }
		#define PAIR(name) void name##_on() { sink = 13; } void name##_off() { sink = 14; }
	EOF
	cat >library.cc <<-'EOF'
		#include "shared.h"
		volatile long sink;
		PAIR(lamp)
		static __attribute__((noinline)) void init() { sink = 15; }
		void spare() { store('c'); Box<char>().fill(); in_each_unit(1); pick(1L); init(); }
	EOF
	cat >main.cc <<-'EOF'
		#include "shared.h"
		void lamp_on();
		static __attribute__((noinline)) void init() { sink = 16; }
		int main() { store(1); Box<int>().fill(); in_each_unit(2); pick(1); init(); lamp_on(); }
	EOF
	for compiler in 'g++ -O0' 'g++ -O2' 'clang++ -O2'; do
		$compiler -g -shared -fPIC library.cc -o library.so
		$compiler -g main.cc "$PWD/library.so" -o app
		orderfile record --inlined --module "$PWD/*" -o trace ./app
		cover 0 trace
		jq -r '.functions[] | select(.file) | "\(.file | sub(".*/"; "")):\(.line) \(.covered)"' stdout |
			sort >rows
		expect_lines rows 'library.cc:3 false' 'library.cc:3 true' 'library.cc:4 false' \
			'library.cc:5 false' 'main.cc:3 true' 'main.cc:4 true' 'shared.h:2 true' \
			'shared.h:4 true' 'shared.h:6 true' 'shared.h:7 false' 'shared.h:7 true'
		expect_rows '.covered == false' '_Z4pickl _Z5sparev _Z8lamp_offv _ZL4initv'
		printf '%s\n' 'Box::fill' 'pick(int)' >required
		cover 0 --require required trace
	done
}

test_copy_inlined_into_a_test_program_counts() {
	printf '%s\n' 'extern volatile int sink;' 'static inline void tested(void) { sink = 1; }' \
		'static inline void untested(void) { sink = 2; }' >lib.h
	for program in 'app:untested();' 'check:'; do
		printf '#include "lib.h"\nvolatile int sink;\nint main(void) { sink = 0; tested(); %s }\n' \
			"${program#*:}" >"${program%:*}.c"
		gcc -O2 -g "${program%:*}.c" -o "${program%:*}"
	done
	orderfile record --inlined -o trace ./check
	cover 0 --shipped app trace
	expect_rows '.covered and .only_in_tests' tested
	expect_rows '.covered == false' '_start main untested'
}

test_runner_without_inlined_copies_does_not_hide_the_program_that_it_starts() {
	echo 'int system(const char *); int main(int count, char **words) { return system(words[1]); }' |
		gcc -x c - -o runner
	orderfile record --inlined --module "$SUITE/app" -o trace ./runner "$SUITE/app"
	cover 0 --shipped "$SUITE/app" trace
	expect_rows .covered '_start main taken'
}

test_baseline_survives_another_checkout_compiler_and_moved_lines() {
	orderfile coverage --unit source --format json -o old.json "$SUITE/inlined.trace"
	{ printf '\n\n\n' && cat "$SUITE/app.c"; } >app.c
	clang -O1 -g app.c -o app
	orderfile record --inlined -o same.trace ./app
	orderfile record --inlined -o other.trace ./app other
	for baseline in old.json "$ROOT/tests/data/coverage-2.json"; do
		cover 0 --baseline "$baseline" --fail-on-regression same.trace
		expect_json stdout '.baseline | del(.summary) | all(.[]; . == [])'
		cover 1 --baseline "$baseline" --fail-on-regression other.trace
		expect_names .baseline.no_longer_covered taken
		expect_names .baseline.newly_covered passed_by
	done
	expect_status 2 orderfile coverage --baseline old.json same.trace
	expect_text stderr 'made with --unit source'
}

test_baseline_follows_a_template_to_its_other_instances() {
	for release in old:int new:long; do
		printf 'template <class T> T twice(T n) { return n + n; }
			int main(int count, char **) { return count > 1 ? 0 : twice<%s>(0); }' "${release#*:}" >app.cc
		g++ -g app.cc -o "${release%:*}"
	done
	orderfile record -o trace ./old
	orderfile coverage --unit source --format json -o old.json trace
	orderfile record -o trace ./new skip
	cover 1 --baseline old.json --fail-on-regression trace
	expect_names .baseline.no_longer_covered _Z5twiceIlET_S0_
}

test_remap_changes_whole_leading_directories() {
	for case in "$SUITE=src:src/app.c" "$SUITE/=:app.c" "$SUITE=/new/:/new/app.c" \
		"${SUITE%?}=src:$SUITE/app.c" "/=/root:/root$SUITE/app.c"; do
		for unit in binary source; do
			expect_status 0 orderfile coverage --unit $unit --format lcov --remap "${case%:*}" \
				"$SUITE/inlined.trace"
			expect_equal "$(grep ^SF: stdout)" "SF:${case##*:}"
		done
	done
	cover 0 --remap "$SUITE=near" --remap "${SUITE%/*}=far" -i 'near/*' "$SUITE/inlined.trace"
	cover 2 --remap src "$SUITE/inlined.trace"
}

test_baseline_with_unknown_functions_is_said_not_to_guard_them() {
	printf '%s\n' '#include <stdio.h>' 'static void show(int n) { printf("%d", n); }' \
		'int main(int count, char **words) { if (count > 1) show(count); }' >app.c
	gcc -O2 -g app.c -o app
	orderfile record -o trace ./app 1
	orderfile coverage --unit source --format json -o old.json trace
	expect_status 0 orderfile coverage --unit source --baseline old.json trace
	expect_text stderr 'old.json: has 1 unknown function,'
}

run_tests "$@"
