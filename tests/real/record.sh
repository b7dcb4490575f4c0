#!/bin/sh
# Large programs at real work under the recorder. Those found in PATH must not be stripped.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

expect_functions() {
	orderfile functions trace >ran
	for function; do
		grep -qxF -- "$function" ran || fail "the trace lacks $function"
	done
}

# Each test's verdict is compared, as some fail for reasons of the installation.
test_cpython_threading_and_subprocess_tests() {
	python=$(python3 -c 'import sys; print(sys.executable)')
	set -- "$python" -m test -v test_threading test_subprocess
	"$@" >plain 2>&1 || :
	orderfile record -o trace --module 'libpython*' --module '*.cpython-*.so' "$@" \
		>recorded 2>&1 || :
	for run in plain recorded; do
		grep -E '^(Ran [0-9]+ |OK|FAIL|ERROR)' "$run" | sed 's/ in [0-9.]*s$//' >"$run.verdicts"
	done
	expect_equal "$(grep -c '^Ran [0-9][0-9][0-9]' plain.verdicts)" 2
	expect_same_file recorded.verdicts plain.verdicts
	expect_functions Py_BytesMain PyThread_start_new_thread PyInit__posixsubprocess
}

test_go_formats_its_own_library() {
	GOCACHE=$PWD/cache go build -o gofmt cmd/gofmt
	set -- ./gofmt -r 'nil -> none' -l "$(go env GOROOT)/src/net/"
	"$@" >plain
	expect_status 0 record "$@"
	expect_same_file stdout plain
	expect_functions main.main runtime.sighandler runtime.gcBgMarkWorker
}

test_rust_compiler_and_what_it_builds() {
	cargo init -q --name hello --vcs none .
	expect_status 0 record --module 'librustc_driver*' --module hello -- cargo run -q --offline
	expect_lines stdout 'Hello, world!'
	expect_functions hello::main rustc_driver_impl::main
}

test_redis_as_a_daemon_under_load() {
	start_server redis-server --port 0 --unixsocket "$PWD/socket" --daemonize yes --dir "$PWD"
	await redis-cli -s socket ping
	redis-benchmark -s socket -q -n 2000 -t incr,lpush
	expect_equal "$(redis-cli -s socket get counter:__rand_int__)" 2000
	redis-cli -s socket bgsave
	await test -s dump.rdb
	kill -TERM "$recorder"
	expect_server_status 0
	expect_functions incrCommand rdbSave prepareForShutdown
}

run_tests "$@"
