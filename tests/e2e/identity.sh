#!/bin/sh
# One function under several spellings, paths and builds.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/runtime.sh
. "$ROOT/tests/support/runtime.sh"

setup_suite() {
	cat >app.cc <<-'EOF'
		#include <string>
		#include <vector>
		#define KEPT __attribute__((noipa))
		namespace ui {
		struct Widget { KEPT int draw(int n) const { return n + 1; } };
		template <class T> KEPT std::string show(T n) { return std::string(n, 'x'); }
		}
		KEPT std::string name() { return "name"; }
		KEPT int sum(int n) { std::vector<int> all; while (n--) all.push_back(n); return all[0]; }
		KEPT int unused() { return 4; }
		int main(int count, char **)
		{
			ui::show(ui::Widget().draw(count));
			name();
			return !sum(9);
		}
	EOF
	g++ -O2 app.cc -o app
	g++ -O2 -finstrument-functions app.cc "$BUILD/lib/liborderfile-rt.a" -o instrumented
	orderfile record -o trace ./app
}

test_filters_go_by_the_name_and_not_the_return_type() {
	orderfile functions --no-demangle --include 'ui::*' "$SUITE/trace" | c++filt -p >names
	expect_lines names ui::Widget::draw 'ui::show<int>'
	orderfile functions --exclude 'std::*' "$SUITE/trace" >names
	expect_text names 'ui::show<int>(int)'
	expect_no_text names _M_realloc_insert
	expect_status 2 orderfile functions --include nothing "$SUITE/trace"
	expect_text stderr 'the filters leave nothing'
}

test_required_names_may_be_short() {
	printf '%s\n' ui::show 'ui::show<int>' 'ui::show<int>(int)' 'ui::Widget::draw(int)' name \
		'name[abi:cxx11]' >names
	expect_status 0 orderfile coverage --require names "$SUITE/trace"
	echo 'ui::show<long>' >names
	expect_status 1 orderfile coverage --require names "$SUITE/trace"
}

test_log_of_an_instrumented_build_applies_to_the_release_build() {
	"$SUITE/instrumented"
	orderfile merge -o merged orderfile-logs
	for trace in orderfile-logs merged; do
		orderfile coverage --format json -b "$SUITE/app" $trace >report
		expect_json report '[.functions[] | select(.covered | not).name] | sort == ["_Z6unusedv", "_start"]'
	done
}

test_run_of_another_program_is_left_out_with_a_warning() {
	echo 'int other(void) { return 0; } int more(void) { return other(); }
		int main(void) { return more(); }' | gcc -x c - -o other
	orderfile record -o other.trace ./other
	expect_status 0 orderfile generate -b "$SUITE/app" "$SUITE/trace" other.trace
	expect_text stderr 'other.trace: left out 1 run'
}

test_program_of_a_like_name_is_another_program() {
	for role in server client; do
		echo "void usage(void) {} void ${role}_a(void) {} void ${role}_b(void) {} void ${role}_c(void) {}
			int main(void) { usage(); ${role}_a(); ${role}_b(); ${role}_c(); }" | gcc -Wl,--build-id=uuid -x c - -o tool-$role
	done
	orderfile record -o trace ./tool-server
	expect_status 2 orderfile coverage -b tool-client trace
}

test_build_that_ran_from_two_directories_has_one_row_for_each_function() {
	for shard in one two; do
		mkdir $shard
		cp "$SUITE/instrumented" $shard/
		(cd $shard && full ./instrumented)
	done
	orderfile profile --format json one/orderfile-logs two/orderfile-logs >report
	expect_json report '[.functions[] | select(.name == "_Z3sumi").calls] == [2]'
	orderfile tree --format json one/orderfile-logs two/orderfile-logs >report
	expect_json report '[.nodes[] | select(.name == "main").calls] == [2]'

	for shard in one two; do
		cp "$SUITE/app" $shard/
		valgrind -q --tool=callgrind --demangle=no --callgrind-out-file=$shard/profile $shard/app
	done
	orderfile profile --format json one/profile two/profile >report
	expect_json report '[.functions[] | select(.name == "_Z3sumi").calls] == [2]'
}

test_logs_of_both_modes_in_one_directory_get_a_warning() {
	"$SUITE/instrumented"
	full "$SUITE/instrumented"
	expect_status 0 orderfile profile orderfile-logs
	expect_text stderr '1 of its 2 logs have first calls only'
}

test_jump_into_a_cold_part_is_no_call() {
	cat >cold.cc <<-'EOF'
		volatile int state;
		__attribute__((noipa, cold)) void rare(int n) { state = n; }
		__attribute__((noipa)) void step(int n) { if (n & 1) { rare(n); rare(state); } state++; }
		int main() { for (int i = 0; i < 10; i++) step(i); }
	EOF
	g++ -O2 cold.cc -o cold
	nm cold >symbols
	expect_text symbols _Z4stepi.cold
	for options in --demangle=yes --demangle=no --dump-instr=yes; do
		valgrind -q --tool=callgrind $options --callgrind-out-file=profile ./cold
		orderfile profile --format json -b cold profile >report
		expect_json report '[.functions[] | select(.name | test("step")).calls] == [10]'
	done
}

test_budget_counts_a_namesake_that_did_not_run() {
	echo 'static void helper(void) {} void small(void) { helper(); }' >small.c
	echo 'static void helper(void) { __asm__(".skip 5000"); } void large(void) { helper(); }' >large.c
	echo 'void small(void); int main(void) { small(); }' >main.c
	gcc -ffunction-sections main.c small.c large.c -o app
	orderfile record -o trace ./app
	orderfile generate --budget 1000 trace >app.order
	expect_text app.order .text.small
	expect_no_text app.order helper
}

run_tests "$@"
