#!/bin/sh
# The reports for pull requests and CI servers, as their readers take them.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"

test_diff_cover_finds_the_new_function_that_never_ran() {
	git init -q -b main .
	mkdir 'a&b'
	printf '%s\n' 'int main(void) { return 0; }' >'a&b/app.c'
	git add . && git -c user.name=test -c user.email=test@localhost commit -q -m first
	printf '%s\n' 'int untested(void) { return 1; }' \
		'__attribute__((constructor)) void tested(void) {}' >>'a&b/app.c'
	gcc -g 'a&b/app.c' -o app
	orderfile record -o trace ./app
	orderfile coverage --format cobertura --remap "$PWD=." -o report.xml trace
	expect_equal "$(xmllint --xpath 'concat(/coverage/@lines-covered, " ", /coverage/@lines-valid, " ",
		/coverage/@line-rate, " ", //package/@name)' report.xml)" '2 3 0.6666 a&b'
	diff-cover report.xml --compare-branch main --json-report result.json
	expect_json result.json '.src_stats["a&b/app.c"] | .violation_lines == [2] and .percent_covered == 50'
}

test_any_name_stays_text_in_xml() {
	printf '#line 1 "<a>\\"\\001\\377.c"\nint odd(void) __asm__("\\"<&\\377>\\"");
		int odd(void) { return 1; }\nint main(void) { return 0; }\n' >app.c
	gcc -g app.c -o app
	orderfile record -o trace ./app
	orderfile coverage --format cobertura -o report.xml trace
	expect_equal "$(xmllint --xpath 'concat(//class/@name, " ", //method/@name)' report.xml)" \
		'<a>"\x01\xff.c <&\xff>'
}

test_any_name_stays_text_in_markdown() {
	# shellcheck disable=SC2016
	set -- 'a|b' '`tick``' '<img/src=x>' '[x](http://localhost)' '*bold*' '@team' '</details>'
	printf '%s\n' main "$@" | awk '{ printf "%08x 00000010 T %s\n", 4096 + 16 * NR, $1 }' >app
	trace_of "$PWD/app" main "$@" >old.trace
	trace_of "$PWD/app" main >new.trace
	orderfile coverage --format json -o old.json old.trace
	expect_status 1 orderfile coverage --format markdown --baseline old.json --fail-on-regression new.trace
	cmark-gfm --unsafe -e table -e autolink stdout >page.html
	expect_text page.html '<h2>Coverage: 12.5%</h2>' '<strong>The gates failed.</strong>'
	printf '%s\n' "$@" >expected
	for row in $(seq $#); do
		printf '%s\n' "$(xmllint --html --xpath "string(//details//tbody/tr[$row]/td[1]/code)" page.html 2>/dev/null)"
	done >actual
	expect_same_file actual expected
	expect_no_text page.html '<img' '<a ' '<em>'
}

test_markdown_fits_in_a_comment() {
	names=$(seq -f "f%g_$(seq -s _ 200)" 300)
	release app "main $names" "main $names"
	orderfile coverage --format json -o old.json app.trace
	release app "main $names" main
	expect_status 1 orderfile coverage --format markdown --baseline old.json --fail-on-regression app.trace
	expect_text stdout 'No longer covered: 300' 'And 275 more.'
	[ "$(wc -c <stdout)" -lt 65536 ] || fail "$(wc -c <stdout) bytes"
}

run_tests "$@"
