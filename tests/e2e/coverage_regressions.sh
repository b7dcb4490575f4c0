#!/bin/sh
# The gate on regressions, for suites in which some functions run only sometimes.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"

# baseline_of FILE 'NAME...' 'NAME THAT RAN...'
baseline_of() {
	release app "$2" "$3"
	orderfile coverage --format json -o "$1" app.trace
}

# gate STATUS OPTION...
gate() {
	gate_status=$1
	shift
	expect_status "$gate_status" orderfile coverage --format json --fail-on-regression "$@"
}

test_max_regressions_is_a_gate_by_itself() {
	baseline_of old.json 'main a b' 'main a b'
	release app 'main a b' main
	expect_status 0 orderfile coverage --baseline old.json --max-regressions 2 app.trace
	expect_text stdout 'No longer covered: 2 functions'
	expect_status 1 orderfile coverage --baseline old.json --max-regressions 1 app.trace
	expect_text stderr '2 regressions are more than --max-regressions 1'
	gate 0 --baseline old.json --max-regressions 2 app.trace
	for option in --max-regressions=1 --flaky=old.json; do
		expect_status 2 orderfile coverage $option app.trace
		expect_text stderr 'add --baseline'
	done
}

test_function_counts_only_if_it_ran_in_every_baseline() {
	all='main steady often rare'
	baseline_of 1.json "$all" 'main steady often'
	baseline_of 2.json "$all" 'main steady rare'
	release app "$all" 'main steady'
	gate 1 --baseline 1.json app.trace
	gate 0 --baseline 1.json --baseline 2.json app.trace
	expect_json stdout '.baseline.summary.covered == 2'
	release app "$all" 'main often rare'
	gate 1 --baseline 2.json --baseline 1.json app.trace
	expect_names .baseline.no_longer_covered steady
}

test_baselines_with_nothing_in_common_are_refused() {
	baseline_of 1.json 'a b c' a
	baseline_of 2.json 'a b c' b
	gate 2 --baseline 1.json --baseline 2.json app.trace
	expect_text stderr 'no function ran in all'
}

test_failure_prints_the_lines_that_make_it_pass() {
	rust=_ZN3app4tick17h0123456789abcdefE
	baseline_of old.json "main sum.isra.0 _Z4waiti $rust" "main sum.isra.0 _Z4waiti $rust"
	release app "main sum.isra.0 _Z4waiti $rust" main
	gate 1 --baseline old.json app.trace
	sed '1,/add these lines/d' stderr >flaky
	expect_lines flaky _Z4waiti app::tick sum
	release app 'main sum.constprop.1 _Z4waiti _ZN3app4tick17hfedcba9876543210E' main
	gate 0 --baseline old.json --flaky flaky app.trace
	expect_json stdout '.baseline | (.flaky | length) == 3 and .no_longer_covered == []'

	printf '\357\273\277# timers\r\n\r\n  wait(int)  # on load\r\n.text.sum\r\napp::tick' >flaky
	gate 0 --baseline old.json --flaky flaky app.trace
	: >flaky
	gate 1 --baseline old.json --flaky flaky app.trace
	gate 2 --baseline old.json --flaky absent app.trace
}

test_flaky_line_does_not_excuse_a_namesake() {
	for part in x y; do
		mkdir $part
		echo "static void init(void) {} void start_$part(int wanted) { if (wanted) init(); }" >$part/util.c
	done
	echo 'void start_x(int), start_y(int);
		int main(int count, char **words) { start_x(count != 2); start_y(count != 3); }' >main.c
	gcc -g main.c x/util.c y/util.c -o app
	orderfile record -o both.trace ./app
	orderfile record -o y.trace ./app 2
	orderfile record -o x.trace ./app 2 3
	for unit in binary source; do
		orderfile coverage --unit $unit --format json -o old.json both.trace
		gate 1 --unit $unit --baseline old.json y.trace
		sed '1,/add these lines/d' stderr >flaky
		expect_lines flaky 'init in x/util.c'
		gate 0 --unit $unit --baseline old.json --flaky flaky y.trace
		gate 1 --unit $unit --baseline old.json --flaky flaky x.trace
	done

	# Without debug information nothing tells them apart, but one fewer runs.
	gcc y/util.c x/util.c main.c -o app
	orderfile record -o both.trace ./app
	orderfile coverage --format json -o old.json both.trace
	echo 'void padding(void) {}' >padding.c
	gcc padding.c main.c y/util.c x/util.c -o app
	orderfile record -o y.trace ./app 2
	gate 1 --baseline old.json y.trace
}

test_another_copy_of_a_function_is_no_regression() {
	echo 'template <class T> T twice(T n) { return n + n; }
		static int clamp(int n) { return n > 9 ? 9 : n; }' >both.h
	for part in 1:int 2:long; do
		printf '#include "both.h"\nint part%s(int n) { return n & %s ? twice<%s>(clamp(0)) : 0; }\n' \
			"${part%:*}" "${part%:*}" "${part#*:}" >"part${part%:*}.cc"
	done
	echo 'int part1(int), part2(int);
		int main(int count, char **) { return part1(count - 1) + part2(count - 1); }' >main.cc
	g++ -g main.cc part1.cc part2.cc -o app
	orderfile record -o none.trace ./app
	orderfile record -o first.trace ./app 1
	orderfile record -o second.trace ./app 1 2
	orderfile coverage --format json -o first.json first.trace
	gate 0 --baseline first.json second.trace
	gate 1 --baseline first.json none.trace
	orderfile coverage --format json -o both.json first.trace second.trace
	gate 1 --baseline both.json second.trace
	expect_names .baseline.no_longer_covered _Z5twiceIiET_S0_
}

test_inlined_copy_that_runs_is_no_regression() {
	echo 'volatile int sink;
		int note(int n) { sink = n; return sink; }
		int (*volatile pointer)(int) = note;
		int main(int count, char **words) { if (count > 1) pointer(1); else { sink = 3; note(2); } }' >app.c
	gcc -O2 -g app.c -o app
	orderfile record --inlined -o old.trace ./app pointer
	orderfile coverage --format json -o old.json old.trace
	orderfile record --inlined -o new.trace ./app
	gate 0 --baseline old.json new.trace
	orderfile record -o new.trace ./app
	gate 1 --baseline old.json new.trace
}

test_baseline_may_be_written_in_any_style_of_json() {
	baseline_of old.json 'main größe 𝑓 lost' 'main größe 𝑓 lost'
	release app 'main größe 𝑓 lost' main
	for style in --sort-keys --compact-output --ascii-output --tab; do
		jq $style '.extra = [{a: [1.5e300, -2, null, "\"\\/\n"]}, {}] |
			.functions[0].long = ("x\"" * 100000)' old.json >styled.json
		gate 1 --baseline styled.json app.trace
		expect_names .baseline.no_longer_covered 'größe 𝑓 lost'
	done
	for damage in 's/true/tru/' 's/"main",/"main"/' 's/"lost"/"\\u12"/' 's/^}$/}{}/' 's/}$/},/'; do
		sed "$damage" old.json >damaged.json
		gate 2 --baseline damaged.json app.trace
		expect_text stderr damaged.json: 'not JSON'
	done
}

# program NAME FUNCTION...: writes NAME/main.c, which calls them all.
program() {
	mkdir "$1"
	file=$1/main.c
	shift
	printf 'void %s(void) {}\n' "$@" >"$file"
	echo "int main(void) { $(printf '%s(); ' "$@") return 0; }" >>"$file"
}

test_baseline_of_an_unrelated_program_is_refused() {
	program editor open_file draw save usage
	program writer open_file draw usage spell
	program mailer fetch send_all usage
	for flag in -pie -static; do
		for name in editor writer mailer; do
			gcc -g $flag $name/main.c -o $name/$name
			orderfile record -o $name.trace $name/$name
		done
		for unit in binary source; do
			orderfile coverage --unit $unit --format json -o old.json editor.trace
			gate 0 --unit $unit --baseline old.json writer.trace
			gate 2 --unit $unit --baseline old.json mailer.trace
			expect_text stderr 'old.json: seems to be of another program'
			gate 2 --unit $unit --baseline old.json -b mailer/mailer mailer.trace
			gate 2 --unit $unit --baseline old.json --shipped mailer mailer.trace
		done
	done
}

run_tests "$@"
