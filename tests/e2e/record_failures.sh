#!/bin/sh
# What the recorder says when it cannot record.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

setup_suite() {
	build processes
	build threads
	build refuse
	strip -o stripped processes
	gcc -shared -o libgone.so -x c /dev/null
	gcc -o lacks_a_library "$SOURCES/processes.c" -Wl,--no-as-needed -L. -lgone
}

# expect_refusal STATUS COMMAND...: one message, and the old trace as it was.
expect_refusal() {
	echo old >trace
	expect_status "$@"
	expect_equal "$(wc -l <stderr)" 1
	expect_lines trace old
	[ ! -e trace.partial ] || fail 'a partial file is left'
}

expect_not_run() {
	expect_no_text stdout step_
}

test_stripped_program() {
	cp "$SUITE/stripped" app
	expect_refusal 125 record ./app executed
	expect_text stderr app stripped 'before strip' --debug-file --module
	expect_not_run
}

test_debug_file_of_another_build() {
	cp "$SUITE/stripped" app
	expect_refusal 125 record --debug-file "$SUITE/threads" ./app executed
	expect_text stderr threads
	expect_not_run
}

test_file_that_is_not_elf() {
	echo 'echo step_one' >notes
	expect_refusal 126 record ./notes
	expect_text stderr notes 'chmod +x'
	chmod +x notes
	expect_refusal 126 record ./notes
	expect_text stderr notes 'not an ELF file' 'name the linked program'
	expect_not_run
}

test_script_needs_a_module() {
	printf '#!/bin/sh\necho step_one\n' >wrapper
	chmod +x wrapper
	expect_refusal 125 record ./wrapper
	expect_text stderr wrapper script --module
	expect_not_run
}

test_missing_command_or_interpreter() {
	expect_refusal 127 record no-such-command
	expect_text stderr 'no-such-command: command not found'
	expect_refusal 127 record ./absent
	expect_text stderr ./absent 'no such file'
	printf '#!/bin/sh\r\n' >wrapper
	chmod +x wrapper
	expect_refusal 127 record ./wrapper
	expect_text stderr wrapper interpreter
}

test_empty_recording() {
	expect_refusal 125 record --module app -- sh -c true
	expect_text stderr trace empty "--module 'app'"
}

test_program_that_fails_before_its_first_function() {
	cp "$SUITE/lacks_a_library" processes
	expect_status 125 record ./processes executed
	expect_text stderr libgone.so 'empty: ./processes failed (status 127)'
}

test_duration_that_is_over_before_the_program_starts() {
	start_server --duration 0.01 --module processes -- \
		sh -c "read -r _; '$SUITE/processes' executed"
	await grep -q 'empty: --duration was over' stderr
	expect_server_status 125
	expect_text stdout step_
}

test_output_that_is_the_command() {
	cp "$SUITE/processes" app
	expect_refusal 125 orderfile record -o app ./app executed
	expect_text stderr 'app: this binary would be overwritten'
	printf '#!/bin/sh\nexec ./app\n' >wrapper
	chmod +x wrapper
	expect_status 125 orderfile record -o wrapper --module app ./wrapper
	expect_text stderr 'wrapper: the trace would replace the command'
	expect_same_file app "$SUITE/processes"
	expect_not_run
}

# LeakSanitizer needs ptrace itself.
test_refused_ptrace_or_seccomp() {
	for call in ptrace seccomp; do
		expect_refusal 125 env ASAN_OPTIONS=detect_leaks=0 "$SUITE/refuse" "$call" \
			orderfile record -o trace "$SUITE/processes" executed
		expect_text stderr processes "$call" refused 'instrumentation runtime'
		expect_not_run
	done
}

test_bad_usage() {
	expect_refusal 125 record
	expect_refusal 125 record --duration soon "$SUITE/processes" executed
	expect_not_run
}

test_output_that_cannot_be_written() {
	for output in absent/trace /dev/full .; do
		expect_refusal 125 orderfile record -o "$output" "$SUITE/processes" executed
		expect_text stderr "$output" 'cannot write'
		expect_not_run
	done
}

test_disk_that_fills_up_spares_the_program() {
	echo old >trace
	capture recorded prlimit --fsize=1500 orderfile record -o trace "$SUITE/threads" race
	expect_equal "$(cat recorded.status)" 125
	expect_text recorded.errors 'trace.partial: cannot write' 'make room'
	expect_equal "$(grep -c ^step_ recorded)" "$("$SUITE/threads" race | wc -l)"
	expect_lines trace old
	expect_status 0 orderfile functions trace.partial
	expect_text stdout main
}

test_second_recording_to_the_same_file() {
	start_server "$SUITE/processes" serves
	await grep -q step_first stdout
	mkdir other
	(
		cd other
		expect_status 125 orderfile record -o ../trace "$SUITE/processes" executed
		expect_text stderr 'another recording'
	)
	expect_server_status 0
	expect_traced_steps stdout
}

test_output_through_a_link_or_a_pipe() {
	echo old >real
	ln -s real trace
	expect_status 0 record "$SUITE/processes" executed
	expect_traced_steps stdout real
	orderfile record -o /dev/fd/3 "$SUITE/processes" executed 3>&1 >stdout | cat >piped
	expect_traced_steps stdout piped
}

run_tests "$@"
