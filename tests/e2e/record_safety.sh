#!/bin/sh
# The recorder harms no process, whatever is mounted, rewritten or used up.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

setup_suite() {
	build crowd
	build processes -g
	objcopy --only-keep-debug processes symbols
	strip -o stripped processes
	sed 's/step_/STEP_/g' symbols >other_symbols
	gcc -nostdlib -shared -Wl,-e,_start -DSTATUS=3 -DNAME=outside -o outer_loader "$SOURCES/loader.S"
	gcc -nostdlib -shared -Wl,-e,_start -DSTATUS=0 -DNAME=inside -o inner_loader "$SOURCES/loader.S"
	gcc -o has_own_loader -Wl,--dynamic-linker,./loader "$SOURCES/processes.c"
}

test_proc_of_another_pid_namespace_is_refused() {
	# LeakSanitizer needs the right /proc itself.
	expect_status 125 env ASAN_OPTIONS=detect_leaks=0 unshare -Urpf \
		orderfile record -o trace "$SUITE/processes" forks
	expect_text stderr 'another pid namespace' --mount-proc
	expect_empty stdout
	expect_status 42 unshare -Urpf --mount-proc orderfile record -o trace "$SUITE/processes" forks
	expect_traced_steps stdout
}

test_what_the_program_mounts_over_proc_is_not_used() {
	expect_status 0 unshare -Urm orderfile record -o trace --module processes -- \
		sh -c "mount -t tmpfs none /proc && '$SUITE/processes' forks; umount /proc"
	expect_traced_steps stdout
}

test_program_in_a_pid_namespace_of_its_own() {
	expect_unchanged 42 --module=processes unshare -Urpf "$SUITE/processes" forks
}

test_loader_is_the_file_that_the_program_sees() {
	cp "$SUITE/outer_loader" loader
	expect_status 0 record --module loader -- unshare -Urm \
		sh -c "mount --bind '$SUITE/inner_loader' loader && exec '$SUITE/has_own_loader'"
	orderfile functions trace >names
	expect_lines names _start inside
}

# expect_rewrite_is_harmless FILE: it becomes the debug file's content while the program waits.
expect_rewrite_is_harmless() {
	cp "$SUITE/symbols" .
	start_server --debug-file symbols "$SUITE/stripped" serves
	await grep -q step_first stdout
	cat "$1" >symbols
	printf '\n\n' >&3
	expect_server_status 42
	expect_traced_steps stdout
}

test_debug_file_that_is_emptied_during_the_run() {
	expect_rewrite_is_harmless /dev/null
}

test_debug_file_that_gets_other_names_during_the_run() {
	expect_rewrite_is_harmless "$SUITE/other_symbols"
}

test_program_rewritten_with_its_old_size_and_date_is_read_again() {
	cp -p "$SUITE/processes" app
	sed 's/step_/STEP_/g' app >other
	expect_status 42 record --module app -- sh -c \
		"./app executed; sleep 0.05; cat other >app; touch -r '$SUITE/processes' app; ./app forks"
	expect_text trace STEP_last
}

test_more_processes_than_descriptors() {
	for limit in 24 64; do
		expect_status 0 prlimit --nofile=$limit timeout -s KILL 120 \
			orderfile record -o trace "$SUITE/crowd" has_many_workers
		expect_traced_steps stdout
	done
}

test_undumpable_processes_past_the_limit_on_descriptors_run_on() {
	# shellcheck disable=SC3045 # every shell has it
	ulimit -n 32
	expect_status 0 record_as_ordinary_user "$SUITE/crowd" has_many_undumpable_workers
	expect_text stdout step_in_last_worker step_last
	expect_text stderr 'memory is closed'
}

test_more_modules_than_descriptors() {
	for number in $(seq 30); do
		cp "$SUITE/stripped" "copy$number"
	done
	# shellcheck disable=SC2016 # for the inner shell
	expect_status 0 prlimit --nofile=24 orderfile record -o trace --module 'copy*' \
		--debug-file "$SUITE/symbols" -- sh -c 'for copy in copy*; do "./$copy" executed; done'
	expect_text stderr 'in 30 modules'
}

test_too_few_descriptors_are_refused() {
	expect_status 125 prlimit --nofile=10 orderfile record -o trace "$SUITE/processes" forks
	expect_text stderr 'ulimit -n'
	expect_empty stdout
}

test_idle_workers_go_on_sharing_their_code() {
	expect_unchanged 0 "$SUITE/crowd" has_idle_workers_beside_busy_ones
}

test_idle_workers_share_their_code_after_the_duration_too() {
	start_timed_server --duration waiting "$SUITE/crowd" has_idle_workers_until_input_ends
	await grep -q 'runs on' stderr
	expect_server_status 0
}

test_server_that_forks_for_each_request_loses_the_traps_that_its_children_meet() {
	expect_unchanged 0 "$SUITE/crowd" shows_its_code_after_two_requests
}

test_function_with_more_names_than_a_line_of_text_holds() {
	awk 'BEGIN {
		for (padding = "x"; length(padding) < 8000;)
			padding = padding padding
		for (i = 0; i < 2200; i++)
			printf "void name%d%s(void) __attribute__((alias(\"folded\")));\n", i, padding
		print "void folded(void) {} int main(void) { folded(); return 0; }"
	}' >app.c
	gcc app.c -o app
	expect_status 0 record ./app
	[ "$(wc -L <trace)" -gt $((16 << 20)) ] || fail 'no line is long'
	expect_status 0 orderfile generate trace -o app.order
	expect_equal "$(grep -c '^.text.name' app.order)" 2200
}

run_tests "$@"
