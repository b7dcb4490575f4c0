#!/bin/sh
# Coverage against a threshold, required names, an earlier release and an order file.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"

setup_suite() {
	build_c app gcc -g
	build_cxx widgets g++
	orderfile record -o app.trace -- ./app
	orderfile record -o argument.trace -- ./app argument
	orderfile record -o widgets.trace -- ./widgets
}

test_fail_under_is_exact_and_still_writes_the_report() {
	release app "$(seq -f f%g 1000)" "$(seq -f f%g 333)"
	expect_status 0 orderfile coverage --fail-under 33.3% app.trace
	expect_status 1 orderfile coverage --fail-under 33.31 --format json -o app.json app.trace
	expect_text stderr '333 of 1000' 33.31
	expect_json app.json '.summary.covered == 333'
}

test_nearly_all_is_not_shown_as_all() {
	release app "$(seq -f f%g 3000)" "$(seq -f f%g 2999)"
	expect_status 1 orderfile coverage --fail-under 100 app.trace
	expect_no_text stdout 100.0%
}

test_require_names_what_did_not_run_and_what_is_not_there() {
	printf '\357\273\277# must run\r\n\r\n  main \r\nsetup_alias # by its alias\r\n.text.parse' >list
	expect_status 0 orderfile coverage --require list -e main "$SUITE/app.trace"
	printf '\nwith_argument\nabsent\n' >>list
	expect_status 1 orderfile coverage --require list --format json "$SUITE/app.trace"
	expect_text stderr 'list:6: with_argument is required, and did not run' \
		'list:7: absent is required, but the binary has no such function'
	expect_json stdout '.required == {never_run: ["with_argument"], missing: ["absent"]}'
	echo '# nothing' >list
	expect_status 2 orderfile coverage --require list "$SUITE/app.trace"
}

test_what_ran_meets_its_own_lists() {
	for program in app widgets; do
		for command in functions generate; do
			orderfile $command "$SUITE/$program.trace" >list
			expect_status 0 orderfile coverage --require list "$SUITE/$program.trace"
		done
	done
}

test_required_name_may_lack_parameters_or_suffixes() {
	echo 'ui::Widget::draw' >list
	expect_status 0 orderfile coverage --require list "$SUITE/widgets.trace"
	echo 'ui::Widget::draw(char const*)' >list
	expect_status 1 orderfile coverage --require list "$SUITE/widgets.trace"
	release app 'main sum.constprop.0 mix mix.part.0 _Z1fi.isra.0' \
		'main sum.constprop.0 mix.part.0 _Z1fi.isra.0'
	printf '%s\n' sum sum.constprop.3 'f(int)' f mix >list
	expect_status 1 orderfile coverage --require list --format json app.trace
	expect_json stdout '.required == {never_run: ["mix"], missing: []}'
}

test_baseline_sorts_changes_into_four_kinds() {
	release app-1 'main lost gained idle gone sum.constprop.0' 'main lost gone sum.constprop.0'
	release app-2 'main fresh untested lost gained idle sum.isra.0' 'main gained fresh sum.isra.0'
	orderfile coverage --format json -o old.json app-1.trace
	expect_status 0 orderfile coverage --baseline old.json --format json app-2.trace
	expect_names .baseline.no_longer_covered lost
	expect_names .baseline.newly_covered 'fresh gained'
	expect_names .baseline.new_and_never_run untested
	expect_names .baseline.removed gone
	expect_json stdout '.baseline.summary | .functions == 6 and .covered == 4'
	expect_status 1 orderfile coverage --baseline old.json --fail-on-regression app-2.trace
	expect_text stdout 'No longer covered: 1 function, 16 bytes' gone
	expect_text stderr old.json lost
	expect_status 0 orderfile coverage --baseline old.json --fail-on-regression -e lost -e gone \
		app-2.trace
	expect_text stdout 'Removed: 0 functions'
}

test_clone_that_takes_over_is_no_regression() {
	release app-1 'main f g.constprop.0 g.constprop.1 h h.part.0' 'main f g.constprop.0 h h.part.0'
	release app-2 'main f f.isra.0 g.constprop.0 g.constprop.1 h h.part.0' \
		'main f.isra.0 g.constprop.1 h'
	orderfile coverage --format json -o old.json app-1.trace
	expect_status 0 orderfile coverage --baseline old.json --format json app-2.trace
	expect_names .baseline.no_longer_covered h.part.0
}

test_rebuild_with_other_flags_is_no_regression() {
	orderfile coverage --format json -o old.json "$SUITE/app.trace"
	build_c app gcc -O1
	orderfile record -o new.trace -- ./app
	expect_status 0 orderfile coverage --baseline old.json --fail-on-regression --format json \
		new.trace
	expect_json stdout '.baseline | del(.summary) | all(.[]; . == [])'
}

test_report_can_replace_its_own_baseline() {
	orderfile coverage --format json -o app.json "$SUITE/argument.trace"
	set -- --baseline app.json --fail-on-regression --format json -o app.json "$SUITE/app.trace"
	expect_status 1 orderfile coverage "$@"
	expect_text stderr with_argument
	expect_status 0 orderfile coverage "$@"
}

test_modules_are_paired_across_directories_and_versions() {
	mkdir 1 2
	release 1/app 'main init' 'main init'
	release 1/libz.so.1 'init pack' 'pack'
	release 1/plugin.so 'start' 'start'
	release 2/app 'main init' 'main init'
	release 2/libz.so.2 'init pack' 'init'
	orderfile coverage --format json -o old.json 1/*.trace
	expect_status 0 orderfile coverage --baseline old.json --format json 2/*.trace
	expect_names .baseline.no_longer_covered pack
	expect_names .baseline.newly_covered init
	expect_names .baseline.removed start
	expect_text stderr plugin.so
	expect_status 0 orderfile coverage --baseline old.json --format json -b 2/app 2/*.trace
	expect_json stdout '.baseline | del(.summary) | all(.[]; . == [])'
}

test_baseline_of_format_version_1_is_read() {
	{
		printf '\357\273\277'
		sed 's/$/\r/' "$ROOT/tests/data/coverage-1.json"
	} >old.json
	expect_status 0 orderfile coverage --baseline old.json --format json "$SUITE/app.trace"
	expect_names .baseline.no_longer_covered with_argument
	expect_json stdout '.baseline | .newly_covered + .new_and_never_run + .removed == []'
}

test_bad_baselines_are_refused() {
	stored=$ROOT/tests/data/coverage-1.json
	head -c 900 "$stored" >cut.json
	jq '.version = 2' "$stored" >newer.json
	orderfile functions --format json -o list.json "$SUITE/app.trace"
	orderfile coverage --summary --format json -o summary.json "$SUITE/app.trace"
	jq '.functions |= map(.name += "_x" | .aliases = [.name] | .size = 1)' "$stored" >other.json
	jq -n '{functions: [range(10001) | {name: "f", covered: true, module: tostring}]}' >many.json
	jq '.functions[0].size = "1"' "$stored" >text.json
	for case in 'many:limit of 10000' 'text:not a number' \
		'cut:cut short' 'newer:newer orderfile' 'list:not a coverage report' \
		'summary:without --summary' 'other:no function in common'; do
		expect_status 2 orderfile coverage --baseline "${case%%:*}.json" "$SUITE/app.trace"
		expect_text stderr "${case%%:*}.json" "${case#*:}"
	done
	expect_status 2 orderfile coverage --fail-on-regression "$SUITE/app.trace"
	expect_text stderr --baseline
}

test_order_file_against_what_runs() {
	release app 'main stale unlisted idle' 'main unlisted'
	printf '.text.%s\n' main stale gone >app.order
	expect_status 0 orderfile coverage --order app.order --format json app.trace
	expect_json stdout '.order.listed == {functions: 2, covered: 1, bytes: 32, covered_bytes: 16}'
	expect_names .order.ran_but_not_listed unlisted
	expect_names .order.listed_but_never_run stale
	expect_json stdout '.order.missing == ["gone"]'
	expect_status 0 orderfile coverage --order app.order app.trace
	expect_text stdout 'app.order lists 2 of the 4 functions (50.0%)' unlisted stale gone
	expect_status 2 orderfile coverage --order app.order app.trace "$SUITE/app.trace"
	expect_text stderr 'one binary' -b
}

test_generated_order_fits_exactly() {
	orderfile generate -o widgets.order "$SUITE/widgets.trace"
	expect_status 0 orderfile coverage --order widgets.order --format json "$SUITE/widgets.trace"
	expect_json stdout '.order.listed.functions == .summary.covered and
		(.order | .ran_but_not_listed + .listed_but_never_run + .missing == [])'
}

test_statics_of_like_named_files_are_told_apart_by_their_directories() {
	for part in x y; do
		mkdir $part
		echo "static void init(void) {} void start_$part(void) { init(); }" >$part/util.c
	done
	echo 'void start_x(void), start_y(void);
		int main(int count, char **words) { (count > 1 ? start_y : start_x)(); }' >main.c
	gcc -g main.c x/util.c y/util.c -o old
	gcc -g main.c y/util.c x/util.c -o new
	orderfile record -o old.trace ./old
	orderfile coverage --format json old.trace >baseline
	orderfile record -o same.trace ./new
	expect_status 0 orderfile coverage --baseline baseline --fail-on-regression same.trace
	orderfile record -o other.trace ./new y
	expect_status 1 orderfile coverage --baseline baseline --fail-on-regression --format json other.trace
	expect_json stdout '[.baseline.no_longer_covered[] | select(.name == "init").file | endswith("x/util.c")] == [true]'
}

test_gate_does_not_pass_without_a_stripped_library_that_ran() {
	echo 'void used(void) {} static void spare(void) {} void *kept = spare;' >part.c
	echo 'void used(void); int main(void) { used(); }' >main.c
	gcc -shared -fPIC -finstrument-functions part.c -o libpart.so
	gcc -finstrument-functions main.c "$PWD/libpart.so" -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" \
		-lorderfile-rt -o app
	./app
	objcopy --only-keep-debug libpart.so part.debug
	strip libpart.so
	expect_status 2 orderfile coverage --fail-under 1 orderfile-logs
	expect_text stderr 'libpart.so: stripped'
	expect_status 0 orderfile coverage --fail-under 1 --debug-file part.debug --format json orderfile-logs
	expect_json stdout '[.functions[] | select(.covered).name] | sort == ["main", "used"]'
}

run_tests "$@"
