# shellcheck shell=sh
# Building and running programs with the instrumentation runtime.

export ARCHIVE="$BUILD/lib/liborderfile-rt.a"

# instrument COMPILER OUTPUT SOURCE FLAG...: SOURCE is in tests/programs/runtime/.
instrument() {
	instrument_compiler=$1 instrument_output=$2 instrument_source=$3
	shift 3
	"$instrument_compiler" -O1 -D_GNU_SOURCE -I"$ROOT/include" -finstrument-functions -pthread \
		-o "$instrument_output" "$PROGRAMS/runtime/$instrument_source" "$@"
}

# full COMMAND...: runs it in full mode.
full() {
	env ORDERFILE_LOG_MODE=full "$@"
}

# expect_functions NAME...: the first calls in the default directory of logs.
expect_functions() {
	expect_status 0 orderfile functions orderfile-logs
	expect_lines stdout "$@"
	expect_no_text stderr warning
}

expect_basic_functions() {
	expect_functions main branch leaf worker in_thread in_child after_start_up
}

# Writes the file `events`, a line for each: KIND NAME PHASE PROCESS THREAD TIME.
list_events() {
	orderfile merge -o merged.trace orderfile-logs 2>merge.log || fail "$(cat merge.log)"
	awk '$1 == "symbol" { name[$2] = $9 }
		$1 == "thread" { process = $2; thread = $3 }
		$1 == "phase" { phase = $2 }
		$1 == "first" || $1 == "enter" || $1 == "exit" {
			print $1, name[$3], phase + 0, process, thread, $2
		}' merged.trace >events
}

# count_events KIND NAME
count_events() {
	grep -c "^$1 $2 " events || true
}

# Time never falls, and in each thread every exit ends the innermost open call.
expect_nested_events() {
	awk '$6 < time { print "time falls at line " NR; exit 1 }
		{ time = $6 }
		$1 == "enter" { stack[$5, ++depth[$5]] = $2 }
		$1 == "exit" && stack[$5, depth[$5]--] != $2 { print "stray exit at line " NR; exit 1 }' \
		events >&2
}
