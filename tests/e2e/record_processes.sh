#!/bin/sh
# Children, endings, and signals to the recorder.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

setup_suite() {
	build processes
	build terminal
	build signals
	objcopy --only-keep-debug processes symbols
	strip -o stripped processes
	case $(gcc -dumpmachine) in
	aarch64-*) set -- clang --target=armv7a-linux-gnueabihf -fuse-ld=lld ;;
	*) set -- gcc -m32 ;;
	esac
	"$@" -nostdlib -static -o narrow "$SOURCES/narrow.S"
}

server_process() {
	sed -n 's/^process //p' stdout
}

test_daemon_that_forks_twice() {
	expect_unchanged 0 "$SUITE/processes" forks_twice
}

test_vfork_child_shares_the_traps() {
	expect_unchanged 0 "$SUITE/processes" vforks
}

test_nothing_is_lost_at_a_sudden_end() {
	expect_unchanged 137 "$SUITE/processes" is_killed
	expect_unchanged 5 "$SUITE/processes" exits_at_once
	expect_unchanged 134 "$SUITE/processes" aborts
	expect_unchanged 139 "$SUITE/processes" crashes
}

test_wrapper_script_starts_the_program_a_thousand_times() {
	cat >wrapper <<-EOF
		#!/bin/sh
		for _ in \$(seq ${RECORD_STARTS:-1000}); do "$SUITE/processes" executed; done
		exec "$SUITE/processes" forks
	EOF
	chmod +x wrapper
	expect_unchanged 42 --module=processes ./wrapper
	expect_text recorded.errors 'in 1 module'
}

test_symbols_are_read_once() {
	cp "$SUITE/symbols" .
	cp "$SUITE/stripped" app
	expect_status 42 record --module app --debug-file symbols -- \
		sh -c './app executed; rm symbols; ./app forks'
	expect_traced_steps stdout
}

test_program_rebuilt_during_the_run_is_read_again() {
	cp "$SUITE/signals" .
	expect_unchanged 0 --module=app sh -c \
		"cat '$SUITE/processes' >app; chmod +x app; ./app executed; cat signals >app; ./app blocked"
}

test_program_reinstalled_during_the_run_has_each_function_once() {
	cp "$SUITE/processes" app
	expect_status 0 record --module app -- \
		sh -c './app executed; touch -d 2001-01-01 app; ./app executed'
	expect_equal "$(orderfile functions trace | grep -cx main)" 1
}

test_command_is_still_recorded_after_it_is_replaced() {
	cp "$SUITE/processes" app
	cp app replacement
	expect_status 0 record ./app replaces_itself
	expect_traced_steps stdout
}

test_32_bit_child_runs_and_a_32_bit_command_is_refused() {
	cp "$SUITE/narrow" .
	expect_unchanged 0 --module=processes sh -c "./narrow; echo \$?; '$SUITE/processes' executed"
	expect_status 125 record ./narrow
	expect_text stderr narrow '64-bit' 'instrumentation runtime'
}

test_program_inherits_nothing_from_the_recorder() {
	set -- sh -c "'$SUITE/processes' executed; ulimit -n; ls /proc/self/fd; env | grep -v ^_="
	expect_unchanged 0 --module=processes "$@"
	set -- grep -E '^Sig(Blk|Ign)' /proc/self/status
	for signals in --default-signal '--ignore-signal=CHLD,TRAP,INT --block-signal=USR1,TRAP'; do
		# shellcheck disable=SC2086
		env $signals "$@" >plain
		# shellcheck disable=SC2086
		expect_status 125 env $signals orderfile record --module none "$@"
		expect_same_file stdout plain
	done
}

test_reader_sees_the_program_close_its_output() {
	mkfifo requests
	orderfile record -o trace "$SUITE/processes" closes_output <requests 2>stderr |
		{ cat >stdout; : >closed; } &
	exec 3>requests
	await test -e closed
	exec 3>&-
	wait
	expect_traced_steps stdout
}

test_reader_sees_the_program_close_another_pipe() {
	mkfifo requests
	orderfile record -o trace --module processes -- \
		sh -c "exec 4>&-; read -r _; '$SUITE/processes' executed" \
		4>&1 <requests >stdout 2>stderr | { cat; : >closed; } &
	exec 3>requests
	await test -e closed
	exec 3>&-
	wait
	expect_traced_steps stdout
}

test_child_that_the_recorder_inherits_is_not_waited_for() {
	mkfifo log
	expect_status 0 timeout -s KILL 60 sh -c \
		"cat log >copy & exec orderfile record -o trace '$SUITE/processes' executed 2>log"
	await grep -q 'functions ran' copy
}

test_sibling_made_with_clone_parent() {
	expect_unchanged 0 "$SUITE/processes" clones_a_sibling
}

test_ordinary_user() {
	expect_status 42 record_as_ordinary_user "$SUITE/processes" forks
	expect_traced_steps stdout
	expect_text trace order,complete
	mv stdout plain
	expect_status 42 record_as_ordinary_user "$SUITE/processes" forks_undumpable
	expect_same_file stdout plain
	expect_text stderr 'memory is closed'
	expect_no_text trace order,complete
	expect_status 0 orderfile coverage trace
	expect_text stderr 'lower bound'
	expect_status 0 record_as_ordinary_user --module processes -- \
		sh -c "mount --version; '$SUITE/processes' executed"
	expect_text stderr '(mount) is set-uid'
}

test_program_that_uses_ptrace_gets_a_warning() {
	expect_unchanged 0 "$SUITE/processes" uses_ptrace
	expect_text recorded.errors 'uses ptrace'
}

test_terminal_input_suspend_resume_and_interrupt() {
	"$SUITE/terminal" "$SUITE/processes" serves >plain
	uniq plain >outcomes
	expect_lines outcomes 'stopped by TSTP' 'ended by INT'
	expect_status 0 "$SUITE/terminal" orderfile record -o trace "$SUITE/processes" serves
	expect_same_file stdout plain
	orderfile functions trace | grep ^step_ >steps
	expect_lines steps step_first step_in_both
}

test_command_with_a_process_group_of_its_own_keeps_the_terminal() {
	"$SUITE/terminal" "$SUITE/processes" serves_in_own_group >plain
	expect_status 0 "$SUITE/terminal" orderfile record -o trace "$SUITE/processes" serves_in_own_group
	expect_same_file stdout plain
	orderfile functions trace | grep ^step_ >steps
	expect_lines steps step_first step_in_both
}

test_queued_signal_keeps_its_value() {
	start_server "$SUITE/processes" awaits_value
	await grep -q step_first stdout
	echo "$recorder" | "$SUITE/processes" sends_value
	await grep -q 'value 7' stdout
	expect_server_status 0
}

test_killed_recorder_leaves_a_readable_trace_and_no_process() {
	echo old >trace
	start_server "$SUITE/processes" serves
	await grep -q step_first stdout
	kill -KILL "$recorder"
	await has_ended "$(server_process)"
	expect_server_status 137
	expect_traced_steps stdout trace.partial
	expect_lines trace old
}

test_signals_to_the_recorder_reach_the_program() {
	start_server "$SUITE/processes" serves
	await grep -q step_first stdout
	kill -HUP "$recorder"
	await grep -q signalled stdout
	kill -TERM "$recorder"
	await grep -q terminated stdout
	kill -USR2 "$recorder"
	await has_ended "$recorder"
	expect_server_status 140
	expect_traced_steps stdout
}

test_signal_that_ends_a_wrapper_goes_on_to_the_program() {
	start_server --module processes -- sh -c "'$SUITE/processes' serves; echo"
	await grep -q step_first stdout
	kill -TERM "$recorder"
	await grep -q terminated stdout
	expect_server_status 143
}

# Real-time signals queue, so a second copy would show.
test_signal_to_the_whole_group_arrives_once() {
	mkfifo requests
	setsid orderfile record -o trace "$SUITE/processes" serves <requests >stdout 2>stderr &
	recorder=$!
	exec 3>requests
	await grep -q step_first stdout
	kill -34 "-$recorder"
	await grep -q signalled stdout
	echo >&3
	expect_server_status 0
	expect_equal "$(grep -c signalled stdout)" 1
}

test_recorder_says_whom_it_waits_for_and_passes_a_signal_on() {
	start_server "$SUITE/processes" serves_as_daemon
	await grep -q 'waiting for' stderr
	await grep -q step_first stdout
	expect_text stderr "$(server_process) (processes)"
	kill -TERM "$recorder"
	expect_server_status 6
	expect_traced_steps stdout
}

test_duration_finishes_the_trace_while_the_server_runs_on() {
	start_timed_server --duration step_first "$SUITE/processes" serves
	await grep -q 'runs on' stderr
	expect_traced_steps stdout
	cp trace finished
	# The code in memory is the file's again.
	read -r range _ offset _ <<-EOF
		$(grep 'r-xp.*/processes$' "/proc/$(server_process)/maps")
	EOF
	# This shell opens it, since Yama lets only an ancestor do so.
	{ dd of=memory bs=4096 skip=$((0x${range%-*} / 4096)) count=1; } <"/proc/$(server_process)/mem"
	dd if="$SUITE/processes" bs=4096 skip=$((0x$offset / 4096)) count=1 | cmp - memory
	printf '\n\n' >&3
	expect_server_status 42
	expect_text stdout step_last
	expect_same_file trace finished
}

expect_second_step_in_the_second_phase() {
	await grep -q '^phase 1' trace.partial
	echo >&3
	expect_server_status 0
	grep -oE '^phase 1|step_[a-z_]*' trace >order
	expect_lines order step_first 'phase 1' step_in_both
}

test_sigusr1_ends_the_start_up_phase() {
	start_server "$SUITE/processes" serves
	await grep -q step_first stdout
	kill -USR1 "$recorder"
	expect_second_step_in_the_second_phase
}

test_phase_after_ends_the_start_up_phase() {
	start_timed_server --phase-after step_first "$SUITE/processes" serves
	expect_second_step_in_the_second_phase
}

run_tests "$@"
