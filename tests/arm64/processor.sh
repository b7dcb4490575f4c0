#!/bin/sh
# What is particular to AArch64. tests/arm64/run has setup_suite run on the host, with qemu-user.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"
# shellcheck source=../support/qemu.sh
. "$ROOT/tests/support/qemu.sh"

C_ARGUMENTS='2^10+1 1+x 7'
CXX_ARGUMENTS='3 -1 2 x'
# Whether malloc gives memory back would depend on the page size.
export MALLOC_TRIM_THRESHOLD_=100000000

# run_under_qemu ARGUMENT...: keeps what qemu's log of instructions and the plugin say of ./app.
run_under_qemu() {
	set -- ./app "$@"
	# shellcheck disable=SC2046 # no name, or one
	list_entries app $(find . -name libapp.so) | sort -u >entries
	logged_entries entries "$@" >logged
	record --module libapp.so "$qemu" "$@" >plain
	orderfile functions trace >by_plugin
	rm trace log entries
}

# prepare gcc|g++ SOURCE ARGUMENT...: static, dynamic, and with all its code in a library.
prepare() {
	driver=$1 source=$SOURCES/$2
	shift 2
	"$driver" -O2 -fPIC -c "$source" -o app.o
	mkdir "$driver-static" "$driver-dynamic" "$driver-library"
	"$driver" -static app.o "$ROOT/tests/arm64/plain_start.S" -Wl,-e,plain_start -o "$driver-static/app"
	"$driver" -no-pie app.o -o "$driver-dynamic/app"
	"$driver" -shared app.o -Wl,-Ttext-segment="$LIBRARY_ADDRESS" -o "$driver-library/libapp.so"
	"$driver" -no-pie -L"$driver-library" -lapp -Wl,-rpath,. -o "$driver-library/app"
	for directory in "$driver"-*; do
		cd "$directory"
		run_under_qemu "$@"
		cd ..
	done
}

setup_suite() {
	use_target aarch64
	# shellcheck disable=SC2086 # lists of words
	prepare gcc calculator.c $C_ARGUMENTS
	# shellcheck disable=SC2086
	prepare g++ shapes.cpp $CXX_ARGUMENTS
	gcc -shared -nostdlib -o libguarded.so "$ROOT/tests/arm64/guarded.S"
	gcc -O2 -o processor "$ROOT/tests/arm64/processor.c" -L. -lguarded -Wl,-rpath,"\$ORIGIN"
	g++ -O2 -g -o inlined "$SOURCES/shapes.cpp"
	# shellcheck disable=SC2086
	record --inlined "$qemu" ./inlined $CXX_ARGUMENTS >inlined.output
	grep '^inlined ' trace | cut -d ' ' -f 3- >inlined.by_plugin
}

# expect_exact gcc|g++ ARGUMENT...
expect_exact() {
	cp -R "$SUITE/$1"-* .
	shift
	for directory in *-static *-dynamic *-library; do
		cd "$directory"
		[ "$(wc -l <logged)" -ge 8 ] || fail 'the log shows too little'
		expect_status 0 record --module libapp.so ./app "$@"
		expect_same_file stdout plain
		orderfile functions trace >by_kernel
		expect_same_file by_kernel by_plugin
		awk '$1 == "symbol" { print $5 }' trace >addresses
		expect_same_file addresses logged
		cd ..
	done
}

test_c_has_the_functions_and_order_of_the_log_and_the_plugin() {
	# shellcheck disable=SC2086
	expect_exact gcc $C_ARGUMENTS
}

test_cxx_has_the_functions_and_order_of_the_log_and_the_plugin() {
	# shellcheck disable=SC2086
	expect_exact g++ $CXX_ARGUMENTS
}

test_inlined_copies_are_those_of_the_plugin() {
	# shellcheck disable=SC2086
	expect_status 0 record --inlined "$SUITE/inlined" $CXX_ARGUMENTS
	expect_same_file stdout "$SUITE/inlined.output"
	grep '^inlined ' trace | cut -d ' ' -f 3- >by_kernel
	expect_same_file by_kernel "$SUITE/inlined.by_plugin"
}

test_bti_pac_and_sve_survive_a_trap() {
	for scenario in calls_guarded_code calls_guarded_code_blocked; do
		expect_unchanged 0 --module=libguarded.so "$SUITE/processor" $scenario
		expect_order '^(starts_with|passes|takes)_' starts_with_bti starts_with_pac \
			passes_vectors takes_vectors
	done
}

test_missing_landing_pad_is_still_fatal() {
	expect_unchanged 132 --module=libguarded.so "$SUITE/processor" misses_a_landing_pad
}

test_function_that_starts_with_a_trap_of_its_own_is_recorded() {
	expect_unchanged 0 --module=libguarded.so "$SUITE/processor" meets_its_own_trap
	expect_order '^(starts_with|step)_' starts_with_another_trap step_in_handler
}

run_tests "$@"
