# shellcheck shell=sh
# For the recorder's suites. tests/programs/record/scenario.h explains steps and scenarios.

SOURCES=$PROGRAMS/record

# build NAME [FLAG]...: compiles NAME.c into the current directory.
build() {
	build_name=$1
	shift
	gcc -O2 -pthread -o "$build_name" "$SOURCES/$build_name.c" "$@"
}

# record ARGUMENT...: records into the file trace. A hang becomes a failure.
record() {
	timeout --foreground -s KILL 120 orderfile record -o trace "$@"
}

# record_as_ordinary_user ARGUMENT...: as record, without root's privileges.
record_as_ordinary_user() {
	chmod 777 .
	cp "$BUILD/bin/orderfile" .
	set -- ./orderfile record -o trace "$@"
	[ "$(id -u)" -ne 0 ] || set -- setpriv --reuid=65534 --regid=65534 --clear-groups "$@"
	timeout --foreground -s KILL 120 "$@"
}

# tests/arm64/run calls this in place of a test, to take what setup_suite built to another machine.
keep_suite() {
	cp -a "$SUITE" "${KEPT_SUITE:?}"
}

# expect_traced_steps OUTPUT [TRACE]: the trace has the steps that were printed, and no others.
expect_traced_steps() {
	grep '^step_' "$1" | sort -u >printed_steps
	[ -s printed_steps ] || fail "no step ran" "$(cat "$1")"
	orderfile functions "${2:-trace}" | grep '^step_' | sort -u >traced_steps
	expect_same_file traced_steps printed_steps
}

# capture NAME COMMAND...: its output, to the end of the last descendant's, and then its status.
capture() {
	capture_name=$1
	shift
	{
		capture_status=0
		"$@" 2>"$capture_name.errors" || capture_status=$?
		echo "$capture_status" >"$capture_name.status"
	} | cat >"$capture_name"
	echo "status $(cat "$capture_name.status")" >>"$capture_name"
}

# expect_unchanged STATUS [--module=GLOB]... COMMAND...: it prints the same and ends with this
# status, with and without the recorder, and the trace is complete. With any_order set, lines
# may come in any order.
expect_unchanged() {
	unchanged_status=$1
	shift
	rm -f trace
	capture recorded record "$@"
	while [ "${1#--}" != "$1" ]; do
		shift
	done
	capture plain "$@"
	expect_equal "$(cat plain.status)" "$unchanged_status"
	if [ -n "${any_order:-}" ]; then
		sort -o plain plain
		sort -o recorded recorded
	fi
	diff -u plain recorded >&2 || fail "$* differs under the recorder" "$(cat recorded.errors)"
	expect_traced_steps recorded
}

# start_server RECORD_ARGUMENT...: records in the background. The program reads what is written to
# descriptor 3. Sets $recorder.
start_server() {
	mkfifo requests
	orderfile record -o trace "$@" <requests >stdout 2>stderr &
	recorder=$!
	trap 'kill -KILL "$recorder" 2>/dev/null || :' EXIT
	exec 3>requests
}

hundredths_since_boot() {
	sed 's/ .*//; s/\.//' /proc/uptime
}

# start_timed_server OPTION TEXT RECORD_ARGUMENT...: as start_server, and the program has printed
# the text before the time of OPTION is over. Where the machine is too slow, it gets a longer one.
start_timed_server() {
	timer_option=$1 timer_text=$2
	shift 2
	for timer_seconds in 1 4 16 40; do
		timer_earliest=$(($(hundredths_since_boot) + 100 * timer_seconds))
		start_server "$timer_option" "$timer_seconds" "$@"
		await grep -q "$timer_text" stdout
		[ "$(hundredths_since_boot)" -ge "$timer_earliest" ] || return 0
		exec 3>&-
		wait "$recorder" || :
		rm -f requests stdout stderr trace
	done
	fail "the program never printed $timer_text in time"
}

# expect_server_status STATUS: closes the program's input and waits for the recorder.
expect_server_status() {
	exec 3>&-
	server_status=0
	wait "$recorder" || server_status=$?
	trap - EXIT
	[ "$server_status" -eq "$1" ] ||
		fail "the recorder exited with $server_status, not $1" "$(cat stdout stderr)"
}
