#!/bin/sh
# What every command has in common: help, options, exit statuses and output files.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

TRACE=$ROOT/tests/data/format-1.trace
COMMANDS='record functions merge generate patch link check pages measure coverage diff profile tree
	calls report'

test_version() {
	expect_status 0 orderfile --version
	grep -qxE 'orderfile [0-9]+\.[0-9]+\.[0-9]+' stdout
}

test_every_command_has_help_that_fits_a_terminal() {
	orderfile --help >overview
	for command in $COMMANDS; do
		expect_text overview "  $command "
		expect_status 0 orderfile "$command" --help
		expect_text stdout "Usage: orderfile $command" Options: "  orderfile $command"
		expect_equal "$(sed '1d; /^Examples:/,$d' stdout | awk 'length > 80')" ''
		orderfile help "$command" | cmp - stdout
	done
}

test_every_command_refuses_bad_usage_in_one_line() {
	for command in $COMMANDS; do
		status=2
		[ "$command" != record ] || status=125
		expect_status "$status" orderfile "$command"
		expect_equal "$(wc -l <stderr)" 1
		expect_status "$status" orderfile "$command" --no-such-option x
		expect_text stderr --no-such-option "orderfile $command --help"
	done
}

test_no_letter_or_name_has_two_meanings_in_one_command() {
	for command in $COMMANDS; do
		orderfile "$command" --help | sed -n '/^Options:/,/^$/p' |
			sed -nE 's/^  (-[a-zA-Z]|  )[, ] (--[a-z-]+).*/\1 \2/p' | tr -s ' ' '\n' >names
		expect_text names --help
		expect_equal "$(grep . names | sort | uniq -d)" ''
	done
}

test_mistyped_words_get_a_suggestion() {
	expect_status 2 orderfile genrate
	expect_text stderr "did you mean 'generate'?"
	expect_status 2 orderfile functions --fromat json "$TRACE"
	expect_text stderr 'did you mean --format?'
	expect_status 2 orderfile functions --format jsno "$TRACE"
	expect_text stderr 'takes text or json'
	expect_status 2 orderfile compare a b
	expect_text stderr "did you mean 'diff'?"
	expect_status 2 orderfile --verison
	expect_text stderr "did you mean '--version'?"
	expect_status 2 orderfile -o x functions "$TRACE"
	expect_text stderr 'the command comes before its options'
	expect_status 2 orderfile functions --json "$TRACE"
	expect_text stderr 'did you mean --format json?'
	expect_status 2 orderfile check --order app.order app
	expect_text stderr 'its operands are ORDER BINARY'
}

test_slips_are_not_taken_for_something_else() {
	expect_status 2 orderfile generate -linker=lld "$TRACE"
	expect_text stderr 'two dashes: --linker'
	expect_status 2 orderfile functions -o --details "$TRACE"
	expect_text stderr '-o needs a value'
	expect_status 2 orderfile functions --module first --module second "$TRACE"
	expect_text stderr "--module takes one GLOB; give 'first' or 'second', not both"
}

test_output_never_replaces_an_input_of_another_kind() {
	cp "$TRACE" app.trace
	expect_status 2 orderfile generate app.trace -o ./app.trace
	expect_text stderr 'app.trace: this input would be overwritten'
	expect_same_file app.trace "$TRACE"
	echo '0000000000001000 0000000000000010 T main' | tee app.nm >original
	echo main >app.order
	expect_status 2 orderfile functions -b app.nm app.trace -o app.nm
	expect_status 2 orderfile patch app.order app.nm -o app.nm
	expect_same_file app.nm original
	expect_status 0 orderfile patch app.order app.nm -o app.order
	expect_text app.order .text.main
	expect_status 0 orderfile merge -o app.trace app.trace
}

test_progress_shows_only_on_a_terminal_and_is_wiped() {
	cp "$TRACE" app.trace
	SHELL=/bin/sh script -qec 'orderfile functions app.trace' /dev/null </dev/null >terminal
	expect_text terminal "$(printf 'orderfile: reading app.trace\r\033[K')"
	expect_status 0 orderfile functions app.trace
	expect_no_text stderr reading
}

test_option_spellings_are_alike() {
	orderfile functions --format json -o one "$TRACE"
	orderfile functions "$TRACE" --format=json -otwo
	orderfile functions --output=three --format json -- "$TRACE"
	expect_json one '.functions | length == 4'
	expect_same_file two one
	expect_same_file three one
}

test_output_follows_a_symbolic_link_and_keeps_the_mode() {
	echo old >real.order
	chmod 600 real.order
	ln -s real.order app.order
	orderfile generate "$TRACE" -o app.order
	[ -L app.order ]
	expect_text real.order .text.main
	expect_equal "$(stat -c %a real.order)" 600
}

test_full_disk_is_an_error() {
	expect_status 2 orderfile generate "$TRACE" -o /dev/full
	expect_text stderr /dev/full 'No space left'
	expect_status 2 sh -c "orderfile functions '$TRACE' >/dev/full"
	expect_text stderr 'standard output' 'No space left'
}

test_failed_write_leaves_the_old_file_and_nothing_else() {
	mkdir out
	echo old >out/app.order
	(ulimit -f 0 && orderfile generate "$TRACE" -o out/app.order 2>&1 || echo "status $?") |
		cat >log
	expect_text log 'out/app.order: cannot write' 'status 2'
	expect_lines out/app.order old
	expect_equal "$(ls -A out)" app.order
}

test_control_characters_never_reach_the_terminal() {
	sed 's/ finish$/ fin\\x1b[2Jish\\x0a\\xc2\\x9b/' "$TRACE" >hostile.trace
	# The last run counts samples, which do not add up with the times of the others.
	sed '/^run profile.out/,$d; s/completed/recording/' hostile.trace >timed.trace
	for command in functions profile tree calls; do
		expect_status 0 orderfile "$command" timed.trace
		expect_text stdout 'fin\x1b[2Jish\x0a\xc2\x9b'
		cat stdout stderr >>shown
	done
	expect_status 2 orderfile functions "$(printf 'no\033]0;such')"
	expect_text stderr 'no\x1b]0;such'
	cat stderr >>shown
	expect_no_text shown "$(printf '\033')" "$(printf '\302\233')"
}

test_no_output_replaces_a_file_of_another_kind() {
	echo 'int main(void) { return 0; }' | gcc -x c - -o app
	mkdir traces
	orderfile record -o traces/app.trace ./app
	orderfile generate traces -o app.order
	orderfile coverage --format json traces -o baseline.json
	cat app app.order baseline.json traces/* >before
	while read -r arguments; do
		# shellcheck disable=SC2086
		expect_status 2 orderfile $arguments
		expect_text stderr 'would be overwritten'
	done <<-'EOF'
		patch --report app app.order app
		patch --report app.order app.order app
		patch --format json -o app.order app.order app
		report --baseline baseline.json -o baseline.json traces
		coverage --baseline baseline.json -o baseline.json traces
		generate --first app.order -o app.order traces
		generate --weight 2:traces/app.trace -o traces/app.trace
		functions -o traces/app.trace traces
		coverage -o app traces
	EOF
	expect_status 2 orderfile patch --report new -o new app.order app
	expect_status 125 orderfile record -o app --module app -- sh -c ./app
	expect_status 2 orderfile link --order app.order -- gcc main.c -o app.order
	expect_text stderr 'would replace its order file'
	cat app app.order baseline.json traces/* | cmp - before
	expect_status 0 orderfile coverage --baseline baseline.json --format json -o baseline.json traces
}

run_tests "$@"
