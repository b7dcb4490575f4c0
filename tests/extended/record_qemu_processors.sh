#!/bin/sh
# Recording under qemu-user on each processor, against qemu's own log of every instruction.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"
# shellcheck source=../support/qemu.sh
. "$ROOT/tests/support/qemu.sh"

# expect_what_the_log_shows [LIBRARY] -- ARGUMENT...: `app` and its library are at their link
# addresses.
expect_what_the_log_shows() {
	library=
	[ "$1" = -- ] || { library=$1 && shift; }
	shift
	list_entries app ${library:+"$library"} | sort -u >entries
	logged_entries entries ./app "$@" >expected
	[ "$(wc -l <expected)" -ge 8 ] || fail 'the log shows too little'
	[ "$(wc -l <expected)" -lt "$(wc -l <entries)" ] || fail 'every function ran'
	expect_status 0 record ${library:+--module="$library"} "$qemu" ./app "$@"
	expect_same_file stdout plain
	orderfile functions --format json trace | jq -r '.functions[].address' >actual
	expect_same_file actual expected
}

# expect_exact gcc|g++ SOURCE ARGUMENT...: static, dynamic, and with all its code in a library.
expect_exact() {
	driver=$1 source=$SOURCES/$2
	shift 2
	cross "$driver" -O2 -fPIC -c "$source" -o app.o
	cross "$driver" -static app.o -o app
	expect_what_the_log_shows -- "$@"
	cross "$driver" -no-pie app.o -o app
	expect_what_the_log_shows -- "$@"
	orderfile functions trace | grep -vx _dl_relocate_static_pie >fixed
	cross "$driver" -pie app.o -o app
	expect_status 0 record "$qemu" ./app "$@"
	orderfile functions trace >moved
	expect_same_file moved fixed
	cross "$driver" -shared app.o -Wl,-Ttext-segment="$LIBRARY_ADDRESS" -o libapp.so
	cross "$driver" -no-pie -L. -lapp -Wl,-rpath,"$PWD" -o app
	expect_what_the_log_shows libapp.so -- "$@"
}

test_c_equals_the_log() {
	for target in aarch64 thumb arm riscv64; do
		use_target $target
		expect_exact gcc calculator.c '2^10+1' '1+x' 7
	done
}

test_cxx_with_exceptions_equals_the_log() {
	for target in aarch64 thumb; do
		use_target $target
		expect_exact g++ shapes.cpp 3 -1 2 x
	done
}

test_threads_fork_exec_faults_and_sigkill() {
	for target in thumb riscv64; do
		use_target $target
		build_guest
		expect_guest_recorded ./guest
	done
}

test_libraries_of_a_32_bit_guest() {
	use_target thumb
	build_host
	expect_libraries_recorded ./host
}

test_stripped_guest_and_skipped_functions() {
	for target in aarch64 riscv64; do
		use_target $target
		build_guest
		"$triple-strip" -o stripped guest
		expect_status 42 record --no-symbols "$qemu" ./stripped forks
		orderfile functions -b guest trace | grep ^step_ >order
		expect_lines order step_first step_in_child step_last
	done
	expect_status 42 record --skip 'step_in_*' "$qemu" ./guest forks
	expect_order ^step_ step_first step_last
}

run_tests "$@"
