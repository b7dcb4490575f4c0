#!/bin/sh
# record --background and record --wait.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

setup_suite() {
	build processes
	build terminal
}

# start_daemon [OPTION]...: sets $recorder. Reading through a pipe shows that it is let go of.
start_daemon() {
	mkfifo stop
	# shellcheck disable=SC2016 # for the inner shell
	timeout -s KILL 120 sh -c '{ "$@"; echo "status $?"; } 2>&1 | cat >output' - \
		orderfile record --background -o trace "$@" "$SUITE/processes" starts_a_daemon
	recorder=$(sed -n 's/.*the recorder, process \([0-9]*\),.*/\1/p' output)
	trap 'kill -KILL "$recorder" 2>/dev/null || :' EXIT
	expect_text output 'status 6' 'orderfile record --wait trace'
}

stop_daemon() {
	: >stop
	trap - EXIT
}

wait_for_trace() {
	timeout -s KILL 120 orderfile record --wait trace
}

test_returns_with_the_command_and_finishes_with_its_daemon() {
	echo old >trace
	start_daemon
	expect_status 124 timeout 0.2 orderfile record --wait trace
	expect_lines trace old
	stop_daemon
	for _ in first again; do
		expect_status 0 wait_for_trace
		expect_text stderr 'orderfile: trace: ' 'functions ran'
	done
	cat output daemon.log >printed
	expect_text printed step_first step_last
	expect_traced_steps printed
}

test_command_without_daemons_is_recorded_as_usual() {
	expect_unchanged 42 --background "$SUITE/processes" forks
	expect_status 0 wait_for_trace
	expect_unchanged 139 --background "$SUITE/processes" crashes
	expect_status 127 record --background ./absent
	expect_status 125 wait_for_trace
	expect_text stderr ./absent 'no such file'
}

test_wait_ends_with_the_duration() {
	start_daemon --duration 2
	expect_status 0 wait_for_trace
	expect_text trace step_first
	stop_daemon
	await grep -q step_last daemon.log
}

test_wait_reports_a_late_failure() {
	echo old >trace
	start_daemon
	rm trace.partial
	stop_daemon
	expect_status 125 wait_for_trace
	expect_text stderr 'trace.partial: cannot rename'
	expect_lines trace old
}

test_wait_reports_a_killed_recorder_and_no_recording() {
	expect_status 125 wait_for_trace
	expect_text stderr 'no recording to wait for'
	expect_status 0 record --background "$SUITE/processes" executed
	start_daemon
	kill -KILL "$recorder"
	expect_status 125 wait_for_trace
	expect_text stderr killed trace.partial
}

test_second_recording_leaves_the_first_alone() {
	start_daemon
	expect_status 125 record --background "$SUITE/processes" executed
	expect_text stderr 'another recording'
	stop_daemon
	expect_status 0 wait_for_trace
}

test_daemon_outlives_the_job_that_started_it() {
	mkfifo stop
	# shellcheck disable=SC2016 # for the inner shell
	setsid -w sh -c '"$@"; until [ -s daemon.log ]; do sleep 0.05; done; kill -KILL 0' - \
		orderfile record --background -o trace "$SUITE/processes" starts_a_daemon || :
	timeout 60 sh -c ': >stop'
	expect_status 0 wait_for_trace
	expect_text trace step_last
}

# Real-time signals queue, so a second copy would show.
test_signals_reach_the_command_once() {
	mkfifo requests
	setsid orderfile record --background -o trace "$SUITE/processes" serves \
		<requests >stdout 2>stderr &
	recorder=$!
	exec 3>requests
	await grep -q step_first stdout
	kill -34 "-$recorder"
	await grep -q signalled stdout
	kill -TERM "$recorder"
	await grep -q terminated stdout
	kill -USR1 "$recorder"
	await grep -q '^phase 1' trace.partial
	expect_server_status 0
	expect_equal "$(grep -c signalled stdout)" 1
}

test_command_keeps_the_terminal() {
	"$SUITE/terminal" "$SUITE/processes" serves >plain
	expect_status 0 "$SUITE/terminal" orderfile record --background -o trace "$SUITE/processes" serves
	expect_same_file stdout plain
}

test_bad_usage() {
	expect_status 125 orderfile record --background -o /dev/null "$SUITE/processes" executed
	expect_text stderr 'regular file'
	expect_empty stdout
	expect_status 125 orderfile record --wait "$SUITE/processes" executed
	expect_text stderr 'only the trace'
}

run_tests "$@"
