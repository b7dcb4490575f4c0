#!/bin/sh
# A program's own signals under the recorder.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

setup_suite() {
	build signals
	mv signals dynamic
	build signals -static
}

# check STATUS SCENARIO. In the static program, libc's own signal code has traps too.
check() {
	expect_unchanged "$1" "$SUITE/dynamic" "$2"
	expect_unchanged "$1" "$SUITE/signals" "$2"
}

test_own_int3_reaches_the_own_handler() {
	check 0 own_trap_handler
}

test_own_int3_still_kills() {
	check 133 own_trap_unhandled
	check 133 own_trap_while_blocked
}

test_one_shot_handler_is_not_brought_back() {
	check 133 one_shot_handler
}

test_blocked_sigtrap_stays_blocked_and_handled() {
	check 0 blocked
}

test_pending_sigtrap_stays_pending() {
	check 0 pending_while_blocked
}

test_ignored_sigtrap_stays_ignored_across_exec() {
	check 0 ignored_across_exec
}

test_segv_and_ill_handlers_with_an_alternate_stack_and_longjmp() {
	check 0 faults_on_an_alternate_stack
}

test_masks_from_sigreturn_and_sigsuspend() {
	check 0 masks_set_by_the_kernel
}

test_ignored_signal_does_not_interrupt_a_wait() {
	check 0 wait_is_not_interrupted
	check 0 wait_times_out_among_ignored_signals
}

test_handled_signal_still_interrupts_a_wait() {
	check 0 handled_signal_beside_an_ignored_one_interrupts
	check 0 ignored_signal_after_a_handler_restarts_nothing
}

test_stopped_child_stays_stopped_until_continued() {
	check 0 child_stops_and_continues
}

run_tests "$@"
