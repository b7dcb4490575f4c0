#!/bin/sh
# Threads under the recorder. RECORD_REPEATS says how many times in a row each case must pass.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

any_order=yes

setup_suite() {
	build threads
}

# repeat STATUS SCENARIO
repeat() {
	for _ in $(seq "${RECORD_REPEATS:-3}"); do
		expect_unchanged "$1" "$SUITE/threads" "$2"
	done
}

test_many_threads_reach_one_function_at_once() {
	repeat 0 race
}

test_threads_that_block_every_signal_leave_the_trap_handler_to_another() {
	repeat 0 race_blocked_beside_a_handler
}

test_sigtrap_ends_a_wait_while_other_threads_reset_its_handler() {
	repeat 0 race_blocked_beside_a_wait
}

test_no_stop_is_lost_among_many_idle_threads() {
	repeat 0 race_among_idle_threads
}

test_ignoring_sigtrap_loses_no_trap_of_another_thread() {
	repeat 0 race_while_ignoring
}

test_sigtrap_sent_to_a_thread_at_a_trap() {
	repeat 0 race_under_sent_traps
}

test_main_thread_exits_first() {
	repeat 7 main_exits_first
}

test_exec_from_a_second_thread() {
	repeat 0 exec_from_a_thread
}

test_system_popen_spawn_and_fork_from_threads() {
	repeat 0 spawn_from_threads
}

test_process_exits_while_its_threads_fork() {
	repeat 0 exit_while_forking
}

run_tests "$@"
