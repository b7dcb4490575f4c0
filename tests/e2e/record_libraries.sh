#!/bin/sh
# Libraries named with --module.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

# library FILE NAME [FLAG]...
library() {
	library_file=$1
	library_name=$2
	shift 2
	gcc -O2 -shared -fPIC -DNAME="$library_name" -o "$library_file" "$SOURCES/plugin.c" "$@"
}

WAYS_TO_LINK='-fuse-ld=gold -fuse-ld=lld -Wl,-z,noseparate-code -Wl,-z,separate-code
	-Wl,-Ttext-segment=0x700000'

setup_suite() {
	mkdir plugins store
	library libstart.so.1.2 start
	ln -s libstart.so.1.2 libstart.so
	library plugins/libone.so one
	library store/8f3a two -DPADDING
	ln -s ../store/8f3a plugins/libtwo.so
	build host -L. -lstart -Wl,-rpath,"\$ORIGIN"
	for flag in $WAYS_TO_LINK; do
		library "libstart$flag" start "$flag"
	done
	strip -o stripped_library libstart.so
	strip -o stripped_host host
	readelf -l host | sed -n 's/.*interpreter: \(.*\)]/\1/p' >loader_path
}

test_library_loaded_at_start_with_its_resolver_and_constructor() {
	expect_unchanged 0 --module=libstart.so "$SUITE/host" linked
	orderfile functions trace | grep -E '^(step_|resolver|main)' >order
	expect_lines order resolver step_start_constructor main step_host step_start_chosen \
		step_start_destructor
	grep -q 'libstart.so.1.2 [0-9a-f]* library$' trace || fail 'it is not marked as a library'
}

test_pattern_matches_the_loaded_name_or_the_real_one() {
	ln -s "$SUITE" here
	for pattern in libstart.so.1.2 'libst*' "$SUITE/libstart.so" here/libstart.so '*/*.so.1.?'; do
		expect_unchanged 0 --module="$pattern" "$SUITE/host" linked
	done
}

test_library_of_each_linker() {
	for flag in $WAYS_TO_LINK; do
		cp "$SUITE/libstart$flag" libstart.so
		expect_unchanged 0 --module=libstart.so --module=host \
			env LD_LIBRARY_PATH=. "$SUITE/host" linked
		expect_text trace "$PWD/libstart.so"
	done
}

test_plugin_replaced_by_another_at_the_same_address() {
	expect_unchanged 0 --module=libstart.so --module=libone.so --module=libtwo.so \
		"$SUITE/host" replaces_a_plugin
	expect_equal "$(orderfile functions trace | grep -c '^resolver')" 3
}

test_library_that_was_not_named_is_not_recorded() {
	expect_status 0 record --module libone.so "$SUITE/host" replaces_a_plugin
	grep -v -e _two_ -e _start_ stdout >named
	expect_traced_steps named
}

test_every_module_at_once() {
	expect_unchanged 0 --module='*' "$SUITE/host" replaces_a_plugin
}

test_stripped_command_that_a_pattern_matches_gets_a_warning() {
	for pattern in '*' '*st*'; do
		expect_status 0 record --module "$pattern" "$SUITE/stripped_host" linked
		expect_equal "$(grep -c 'not recorded: .*stripped_host: stripped' stderr)" 1
		grep _start_ stdout >in_library
		expect_traced_steps in_library
	done
}

test_closed_child_keeps_the_data_that_replaced_a_library() {
	expect_status 0 record_as_ordinary_user --module libone.so \
		"$SUITE/host" forks_undumpable_after_reusing_it
	expect_text stderr 'memory is closed'
}

test_program_started_through_the_loader() {
	expect_unchanged 0 --module=host --module=libstart.so \
		"$(cat "$SUITE/loader_path")" "$SUITE/host" linked
}

test_duration_leaves_alone_what_replaced_a_library() {
	start_timed_server --duration waiting --module 'libone.so' --module libstart.so \
		"$SUITE/host" reuses_the_place_of_a_plugin
	await grep -q 'runs on' stderr
	expect_traced_steps stdout
	expect_server_status 0
}

test_pattern_that_matches_nothing_is_reported() {
	expect_status 0 record --module libstrat.so "$SUITE/host" linked
	expect_text stderr "--module 'libstrat.so' matched nothing"
	expect_status 0 record --module libstart "$SUITE/host" linked
	expect_text stderr "$SUITE/libstart.so.1.2 was loaded" "as in --module 'libstart.so.1.2'"
}

test_stripped_library_is_reported_once() {
	cp "$SUITE/stripped_library" libstart.so
	expect_status 0 record --module libstart.so --module host -- \
		env LD_LIBRARY_PATH=. sh -c "'$SUITE/host' linked; '$SUITE/host' linked"
	expect_equal "$(grep -c 'not recorded: .*libstart.so: stripped' stderr)" 1
}

test_duration_does_not_cut_a_waiting_write_short() {
	mkfifo sink
	start_server --duration 3 --module libstart.so "$SUITE/host" writes_more_than_a_pipe_holds
	await grep -q 'runs on' stderr
	await grep -q writing stdout
	timeout 60 head -c 1048576 sink | wc -c >received
	expect_lines received 1048576
	expect_server_status 0
}

run_tests "$@"
