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

# await COMMAND...: until it succeeds.
await() {
	for _ in $(seq 1200); do
		if "$@" 2>/dev/null; then
			return
		fi
		sleep 0.05
	done
	fail "never true: $*" "$(cat stdout stderr)"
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

# expect_server_status STATUS: closes the program's input and waits for the recorder.
expect_server_status() {
	exec 3>&-
	server_status=0
	wait "$recorder" || server_status=$?
	trap - EXIT
	[ "$server_status" -eq "$1" ] ||
		fail "the recorder exited with $server_status, not $1" "$(cat stdout stderr)"
}
