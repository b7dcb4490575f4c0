#!/bin/sh
# What coverage counts, against callgrind and readelf, and its formats.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"

setup_suite() {
	build_c app gcc -g
	build_cxx widgets g++ -g
	orderfile record -o app.trace -- ./app
	orderfile record -o argument.trace -- ./app argument
	orderfile record -o widgets.trace -- ./widgets
}

# expect_never_run 'NAME...' OPTION...
expect_never_run() {
	names=$1
	shift
	expect_status 0 orderfile coverage --format json "$@"
	expect_equal "$(jq -r '[.functions[] | select(.covered | not) | .name] | sort | join(" ")' \
		stdout)" "$names"
}

test_never_run_set_is_that_of_callgrind() {
	for program in app widgets; do
		executed_addresses "$SUITE/$program" >executed
		function_addresses "$SUITE/$program" | comm -23 - executed >expected
		[ "$(wc -l <expected)" -ge 3 ] || fail "too little of $program is left out"
		orderfile coverage --format json "$SUITE/$program.trace" |
			jq -r '.functions[] | select(.covered | not) | .address' | sort >actual
		expect_same_file actual expected
	done
}

test_aliases_count_once_and_fragments_belong_to_their_parent() {
	expect_status 0 orderfile coverage --format json "$SUITE/app.trace"
	readelf -sW "$SUITE/app" | awk '$4 == "FUNC" && $3 > 0 && !seen[$2]++ { print $8, $3 }' >sizes
	expect_text sizes with_cold_part.cold
	all=$(awk '{ sum += $2 } END { print sum }' sizes)
	split=$(awk '/^with_cold_part/ { sum += $2 } END { print sum }' sizes)
	expect_json stdout ".summary == {
		functions: $(function_addresses "$SUITE/app" | wc -l), bytes: $all,
		covered: [.functions[] | select(.covered)] | length,
		covered_bytes: [.functions[] | select(.covered) | .size] | add }"
	expect_json stdout "[.functions[] | select(.name | test(\"cold\")) | .size] == [$split]"
	expect_json stdout '[.functions[].aliases | select(length > 1)] == [["setup", "setup_alias"]]'
	expect_json stdout '[.functions[] | select(.name | test("^step")) | .covered] == [true, false]'
}

test_functions_that_the_linker_folded_count_once() {
	printf '%s\n' 'int left(int n) { return n * 7; }' 'int right(int n) { return n * 7; }' \
		'int main(int n, char **v) { return left(n) - 7; }' >fold.c
	gcc -ffunction-sections -fuse-ld=lld -Wl,--icf=all fold.c -o fold
	orderfile record -o fold.trace -- ./fold
	expect_never_run '' fold.trace
	expect_json stdout '.summary.functions == 3 and any(.functions[]; .aliases == ["left", "right"])'
}

test_traces_add_up() {
	expect_never_run 'complain header_unused header_unused never_called parse_backwards step with_argument' \
		"$SUITE/app.trace"
	expect_never_run 'complain header_unused header_unused never_called parse_backwards step' \
		"$SUITE/app.trace" "$SUITE/argument.trace"
}

test_every_module_is_covered_unless_one_is_picked() {
	expect_status 0 orderfile coverage --format json "$SUITE/widgets.trace" "$SUITE/app.trace"
	expect_json stdout "[.modules[].module] == [\"$SUITE/app\", \"$SUITE/widgets\"] and
		.summary.covered == ([.modules[].covered] | add)"
	for pick in "--module=app" "--binary=$SUITE/app"; do
		expect_status 0 orderfile coverage --format json "$pick" "$SUITE/widgets.trace" \
			"$SUITE/app.trace"
		expect_json stdout "[.modules[].module] == [\"$SUITE/app\"]"
	done
}

test_one_build_in_two_directories_is_one_module() {
	cp "$SUITE/app" shard
	orderfile record -o shard.trace -- ./shard argument
	rm shard
	expect_status 0 orderfile coverage --format json shard.trace "$SUITE/app.trace"
	expect_json stdout '(.modules | length) == 1 and
		any(.functions[]; .name == "with_argument" and .covered)'
}

test_text_names_the_file_that_was_counted() {
	cp "$SUITE/app" shipped
	expect_status 0 orderfile coverage --by module -b shipped "$SUITE/app.trace"
	expect_text stdout '%  shipped' 'Never ran, in shipped:'
}

test_lost_module_is_a_warning_but_passes_no_gate() {
	trace_of /absent/tool main >tool.trace
	expect_status 0 orderfile coverage tool.trace "$SUITE/app.trace"
	expect_text stderr 'left out' /absent/tool
	expect_status 2 orderfile coverage --fail-under 1 tool.trace "$SUITE/app.trace"
	expect_status 2 orderfile coverage tool.trace
	expect_text stderr /absent/tool -b
}

test_sampled_profile_is_said_to_prove_nothing() {
	RUN_CONTENT=costs trace_of app main >sampled.trace
	expect_status 0 orderfile coverage -b "$SUITE/app" sampled.trace
	expect_text stderr sampled.trace 'cannot show that a function never ran'
	expect_no_text stdout 'Never ran'
	expect_status 0 orderfile coverage -b "$SUITE/app" --format json sampled.trace
	expect_json stdout '.complete == false'
}

test_filters_narrow_the_list_and_never_hide_a_call() {
	expect_never_run 'with_argument' -i 'with_*' "$SUITE/app.trace"
	expect_json stdout '.summary.functions == 2 and .summary.covered == 1'
	expect_never_run 'parse_backwards step' --include 'coverage/lib/*' "$SUITE/app.trace"
	expect_never_run 'step' --include 'coverage/lib/*' --exclude 'parse*' "$SUITE/app.trace"
	expect_never_run '_ZN2ui6Widget4drawEPKc' -i 'ui::Widget::draw*' "$SUITE/widgets.trace"
	expect_status 0 orderfile coverage --summary -i '*.h' "$SUITE/app.trace"
	expect_text stdout 'Never ran: 2 functions'
	expect_status 2 orderfile coverage -i absent "$SUITE/app.trace"
	expect_text stderr 'matches no function' 'functions --details'
	expect_status 0 orderfile coverage -e '/absent/*' "$SUITE/app.trace"
	expect_text stderr 'matches no function' 'coverage --by file'
}

listed_names() {
	awk '/^Never ran/ { inside = 1; next } inside && NF { print $2 }' stdout | tr '\n' ' '
}

test_text_by_name_and_by_size() {
	expect_status 0 orderfile coverage --by name "$SUITE/app.trace"
	expect_equal "$(listed_names)" \
		'complain header_unused header_unused never_called parse_backwards step with_argument '
	expect_status 0 orderfile coverage --by size "$SUITE/app.trace"
	sed '1,/^Never ran/d' stdout | awk '{ print $1 }' | sort -c -n -r
	expect_status 0 orderfile coverage "$SUITE/widgets.trace"
	expect_text stdout 'ui::Widget::draw(char const*)'
}

test_text_by_module_file_and_directory() {
	expect_status 0 orderfile coverage --by file --summary "$SUITE/app.trace"
	expect_equal "$(awk '/parse.c$/ { print $1, $2, $3 }' stdout)" '3 1 33.3%'
	expect_text stdout '(no debug information)'
	expect_no_text stdout parse_backwards
	expect_status 0 orderfile coverage --by directory "$SUITE/app.trace"
	expect_equal "$(sed -n '/^Never ran, in .*lib:$/,$p' stdout | awk 'NR > 1 { print $2 }' | xargs)" \
		'step parse_backwards'
	expect_status 0 orderfile coverage --by module "$SUITE/app.trace" "$SUITE/widgets.trace"
	expect_text stdout "Never ran, in $SUITE/app:" "Never ran, in $SUITE/widgets:" '(total)'
}

test_default_text_shows_the_largest_of_many() {
	seq 200 | awk '{ printf "%08x %08x T f%d\n", $1 * 4096, $1 * 37 % 211, $1 }' >many.nm
	trace_of many f1 >many.trace
	orderfile coverage --by size -b many.nm many.trace | head -n 29 >expected
	echo "and 174 smaller; \`--by size\` lists them all" >>expected
	expect_status 0 orderfile coverage -b many.nm many.trace
	expect_same_file stdout expected
}

test_qtools_layout() {
	expect_status 0 orderfile coverage --format qtools -i '*_*' -e '*.h' "$SUITE/app.trace"
	expect_lines stdout "  never_called $SUITE/app" "  parse_backwards $SUITE/app" \
		"  with_argument $SUITE/app"
}

test_csv_keeps_names_as_text() {
	printf '00001%s00 00000010 T %s\n' 0 main 1 '=SUM(A1,"x")' 2 '+a' 3 '-b' 4 '@c;=d' 5 _Z1fii >odd.nm
	trace_of app main >odd.trace
	expect_status 0 orderfile coverage --format csv -b odd.nm odd.trace
	expect_lines stdout 'name,demangled,module,address,size,covered,file,line' \
		'main,main,app,0x1000,16,true,,' \
		"\"'=SUM(A1,\"\"x\"\")\",\"'=SUM(A1,\"\"x\"\")\",app,0x1100,16,false,," \
		"'+a,'+a,app,0x1200,16,false,," "'-b,'-b,app,0x1300,16,false,," \
		"\"'@c;=d\",\"'@c;=d\",app,0x1400,16,false,," '_Z1fii,"f(int, int)",app,0x1500,16,false,,'
}

test_genhtml_renders_the_lcov_file_with_the_same_counts() {
	set -- "$SUITE/app.trace" "$SUITE/widgets.trace"
	orderfile coverage --format lcov -o all.info "$@"
	counts=$(orderfile coverage --format json "$@" | jq -r '[.functions[] | select(.line)] |
		"(\(map(select(.covered)) | length) of \(length) functions)"')
	expect_status 0 genhtml -o pages all.info
	expect_text stdout "$counts"
	expect_empty stderr
	expect_text "$(find pages -name app.c.func.html)" never_called
}

test_without_debug_information_only_lcov_fails() {
	strip --strip-debug -o app "$SUITE/app"
	for form in --by=file --format=csv --format=json; do
		expect_status 0 orderfile coverage $form -b app "$SUITE/app.trace"
		expect_text stdout never_called
	done
	expect_json stdout 'all(.functions[]; has("file") and .file == null and .line == null)'
	expect_status 2 orderfile coverage --format lcov -o app.info -b app "$SUITE/app.trace"
	expect_text stderr 'no debug information' -g
	[ ! -e app.info ] || fail 'an empty app.info was left'
}

test_stripped_program_under_callgrind_is_covered_through_its_debug_file() {
	echo 'int work(void) { return 0; } int never(void) { return 1; } int main(void) { return work(); }' |
		gcc -x c - -o whole
	strip whole -o app
	objcopy --only-keep-debug whole app.debug
	valgrind -q --tool=callgrind --callgrind-out-file=profile ./app
	orderfile coverage --module app --debug-file app.debug --format json profile >report
	expect_json report '[.functions[] | select(.covered | not).name] == ["never"]'
	expect_status 2 orderfile profile --debug-file missing profile

	# Nothing shows that a file with symbols is the one that ran without them.
	cp whole app
	expect_status 2 orderfile coverage --module app profile
	expect_text stderr 'only addresses'
}

test_stubs_of_the_linker_are_not_counted() {
	echo 'int puts(const char *); int greet(void) { return puts("hello") + 1; }' >greet.c
	echo greet >ran
	for target in powerpc64le powerpc; do
		clang --target=$target-linux-gnu -O2 -fPIC -shared -nostdlib -fuse-ld=lld greet.c -o greet.so
		readelf -sW greet.so | grep -q 'FUNC.*plt_' || fail "$target has no stub"
		expect_status 0 orderfile coverage --fail-under 100 -b greet.so ran
	done
}

run_tests "$@"
