#!/bin/sh
# Recording a program for 64-bit ARM under qemu-user.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"
# shellcheck source=../support/qemu.sh
. "$ROOT/tests/support/qemu.sh"

use_target aarch64

setup_suite() {
	build_guest
	build_host
}

test_threads_fork_exec_faults_and_sigkill() {
	expect_guest_recorded "$SUITE/guest"
}

test_libraries_and_one_that_replaces_another() {
	expect_libraries_recorded -R 1G "$SUITE/host"
	expect_status 0 record --module libone.so qemu-aarch64 -R 1G "$SUITE/host" replaces_a_plugin
	grep -v -e _two_ -e _start_ stdout >named
	expect_traced_steps named
}

test_every_module_means_those_of_the_guest() {
	expect_unchanged 0 --module='*' qemu-aarch64 "$SUITE/host" linked
	expect_text recorded.errors aarch64-linux-gnu/lib/libc.so.6
	expect_no_text recorded.errors x86_64 bin/qemu
}

test_qemu_that_a_script_starts_beside_a_native_program() {
	gcc -O1 -pthread -o native "$PROGRAMS/qemu/guest.c"
	ln -s "$SUITE/guest" link
	expect_unchanged 42 --module=link --module=native sh -c \
		"./native races >/dev/null; env -i $(command -v qemu-aarch64) -L $QEMU_LD_PREFIX ./link forks
		status=\$?; echo step_in_thread; exit \$status"
	expect_equal "$(grep -c '^module ' trace)" 2
}

test_duration_and_phase() {
	start_timed_server --duration step_first qemu-aarch64 "$SUITE/guest" serves
	await grep -q 'runs on' stderr
	expect_server_status 0
	expect_text stdout step_last
	expect_order ^step_ step_first
	rm requests
	start_server qemu-aarch64 "$SUITE/guest" serves
	await grep -q step_first stdout
	expect_text trace.partial step_first
	kill -USR1 "$recorder"
	await grep -q '^phase' trace.partial
	expect_server_status 0
	sed -n '/^phase/,$p' trace >later
	expect_text later step_last
	expect_no_text later step_first
}

test_signal_to_the_recorder_reaches_the_guest() {
	start_server qemu-aarch64 "$SUITE/guest" serves
	await grep -q step_first stdout
	kill -TERM "$recorder"
	await has_ended "$recorder"
	expect_server_status 143
	expect_order ^step_ step_first
}

test_stripped_guest_is_refused_before_it_runs() {
	aarch64-linux-gnu-strip -o stripped "$SUITE/guest"
	expect_status 125 record qemu-aarch64 ./stripped forks
	expect_text stderr 'stripped: stripped'
	expect_empty stdout
	expect_unchanged 42 --debug-file="$SUITE/guest" qemu-aarch64 ./stripped forks
}

test_trace_does_not_replace_the_guest() {
	cp "$SUITE/guest" trace
	expect_status 125 record qemu-aarch64 ./trace forks
	cmp trace "$SUITE/guest"
}

test_foreign_program_is_told_what_to_run() {
	# Where the kernel hands such a program to qemu by itself, there is nothing to tell.
	if "$SUITE/guest" faults >/dev/null 2>&1; then
		expect_unchanged 42 "$SUITE/guest" forks
	else
		expect_status 126 record "$SUITE/guest" forks
		expect_text stderr "orderfile record -- qemu-aarch64 -L SYSROOT $SUITE/guest"
	fi
	expect_status 125 record qemu-aarch64 ./missing
	expect_text stderr 'qemu-aarch64 failed (status 1)'
}

test_qemu_without_plugins_is_explained() {
	sed 's/qemu_plugin_/qemu_absent_/g' "$(command -v qemu-aarch64)" >qemu-bare
	chmod +x qemu-bare
	expect_status 125 record ./qemu-bare "$SUITE/guest" forks
	expect_text stderr "cannot load the recorder's plugin" qemu-user
	expect_status 125 record --module guest env ./qemu-bare "$SUITE/guest" forks
	expect_text stderr 'not recorded: the guests of'
	expect_text stdout step_last
}

test_plugin_is_found_beside_the_program() {
	mkdir -p 'a, b/bin'
	cp "$BUILD/bin/orderfile" 'a, b/bin'
	ln -s 'a, b/bin/orderfile' link
	expect_status 125 ./link record qemu-aarch64 "$SUITE/guest" forks
	expect_text stderr 'qemu-plugin.so: the plugin for qemu is missing'
	mkdir 'a, b/lib'
	cp -r "$BUILD/lib/orderfile" 'a, b/lib'
	expect_status 42 ./link record -o trace qemu-aarch64 "$SUITE/guest" forks
	expect_traced_steps stdout
}

run_tests "$@"
