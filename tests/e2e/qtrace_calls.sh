#!/bin/sh
# The calls that are inferred from an emulator trace's blocks.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/qtrace.sh
. "$ROOT/tests/support/qtrace.sh"

setup_suite() {
	build_trace_writer .
	qtrace_system
}

# expect_tree LINE...: "DEPTH NAME SELF CALLS" for each node of ./trace.
expect_tree() {
	on_trace tree --format json
	jq -r '.nodes[] | "\(.depth) \(.name) \(.self) \(.calls)"' stdout >nodes
	expect_lines nodes "$@"
}

test_tail_call_takes_its_callers_place() {
	app_trace 1 <<-EOF
		run main 1 bl
		run parse 8 b
		run step 4 ret
		run main+4 1 b
	EOF
	expect_tree '0 main 2 1' '1 parse 8 1' '1 step 4 1'
}

test_longjmp_ends_the_frames_that_it_skips() {
	app_trace 1 <<-EOF
		run main 1 bl
		run parse 8 bl
		run step 4 ret
		run main+64 1 bl
		run finish 2 ret
	EOF
	expect_tree '0 main 2 1' '1 parse 8 1' '2 step 4 1' '1 finish 2 1'
}

test_interrupt_between_a_call_and_its_target_loses_no_call() {
	app_trace 1 <<-EOF
		run main 1 bl
		run vectors 2 eret
		run handle_interrupt 4 eret
		run parse 8 ret
		run main+4 1 b
	EOF
	expect_tree '0 main 2 1' '1 parse 8 1' '1 handle_interrupt 4 1' '1 (vector_start) 2 1'
}

test_fault_in_a_first_block_is_no_second_call() {
	app_trace 1 <<-EOF
		run main 1 bl
		run parse 8 nop nop bl
		fault 1
		run vectors 2 eret
		run handle_interrupt 4 eret
		run parse 8 nop nop bl
		run step 1 ret
	EOF
	expect_tree '0 main 1 1' '1 parse 16 1' '2 handle_interrupt 4 1' '2 (vector_start) 2 1' \
		'2 step 1 1'
}

test_interrupt_inside_the_kernel_returns_to_the_kernel() {
	app_trace 1 <<-EOF
		run main 1 svc
		run vectors 1 b
		run handle_call 16 bl
		run vectors+24 2 eret
		run handle_interrupt 4 eret
		run schedule 8 ret
		run handle_call+4 16 eret
		run main+4 1 b
	EOF
	expect_tree '0 main 2 1' '1 handle_call 32 1' '2 schedule 8 1' '2 handle_interrupt 4 1' \
		'2 (vector_start) 2 1' '1 (vector_start) 1 1'
}

test_exec_starts_a_new_stack() {
	app_trace 1 <<-EOF
		run main 1 bl
		run parse 2 svc
		run handle_call 4 nop
		exec /bin/other
		mmap 0x8000 0x9000 0 /bin/other
		run handle_call+4 4 eret
		run main 32 b
	EOF
	expect_tree '0 other_main 32 1' '0 main 1 1' '1 parse 2 1' '2 handle_call 8 1'
}

test_every_entry_has_an_exit_even_if_its_thread_id_is_used_again() {
	app_trace 1 <<-EOF
		fork 2 2
		switch 2
		run main 1 bl
		exit 0
		run parse 1 b
		switch 1
		run finish+8 1 b
		clone 1 2
		switch 2
		run step 1 b
	EOF
	on_trace calls
	expect_lines stdout '1 2:2 enter    0 main' '2 2:2 enter    1 parse' '3 2:2 exit     1 parse' \
		'3 2:2 exit     0 main' '3 1:1 enter    0 finish' '4 1:2 enter    0 step' \
		'5 1:1 exit     0 finish' '5 1:2 exit     0 step'
}

test_method_outlives_the_helper_that_recorded_its_entry() {
	app_trace 1 <<-EOF
		mmap 0x42000000 0x42004000 0 /lib/libdvm.so
		mmap 0x41000000 0x41001000 0 /cache/app@A.apk@classes.dex
		run interpret 1 bl
		run dvm_helper 1 nop
		method 0 0x41000010 1
		run dvm_helper+4 1 ret
		run interpret+4 1 bl
		run dvm_helper 1 nop
		method 1 0x41000010 1
		run dvm_helper+4 1 ret
		run interpret+8 1 b
	EOF
	printf '#out/app/A.apk\n0x10 8 A f ()V A.java 1\n' >trace/qtrace.dexlist
	on_trace calls -i 'A.f()V' -i interpret
	expect_lines stdout '1 1:1 enter    0 interpret' '3 1:1 enter    1 A.f()V' \
		'7 1:1 exit     1 A.f()V' '10 1:1 exit     0 interpret'
}

test_deep_recursion_returns_frame_by_frame() {
	app_trace 1 <<-EOF
		run main 1 bl
		repeat 30000
		run step 1 bl
		end
		run step 1 ret
		repeat 30000
		run step+4 1 ret
		end
		run main+4 1 b
	EOF
	on_trace calls
	expect_text stdout '30002 1:1 enter  30001 step' '30003 1:1 exit   30001 step' \
		'60003 1:1 exit     1 step'
}

run_tests "$@"
