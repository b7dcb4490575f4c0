#!/bin/sh
# What `record` costs: at start-up on clang, in a long computation, in system calls, and among threads.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

gcc -O2 -o workload "$ROOT/tools/bench/record/workload.c"
gcc -O2 -pthread -o stops "$ROOT/tools/bench/record/stops.c"

# compare LABEL LIMIT PAIRS ARGUMENT...: plain and recorded runs take turns, so that drift cancels.
compare() {
	label=$1 limit=$2 pairs=$3
	shift 3
	: >ratios
	for _ in $(seq "$pairs"); do
		timed 1 ./workload "$@"
		plain_wall=$WALL plain_cpu=$CPU
		timed 1 orderfile record ./workload "$@"
		echo "$(ratio "$WALL" "$plain_wall") $(ratio "$CPU" "$plain_cpu")" >>ratios
	done
	figure "$label, recorded / plain: wall time" "$(cut -d ' ' -f 1 ratios | median)" '<=' "$limit"
	figure "$label, recorded / plain: CPU time" "$(cut -d ' ' -f 2 ratios | median)" '<=' "$limit"
}

# Sets ROUNDS to what takes this many seconds: rounds_for SECONDS WORK TRIAL_ROUNDS
rounds_for() {
	timed 1 ./workload "$2" "$3"
	ROUNDS=$(awk "BEGIN { printf \"%d\", $3 * $1 / $CPU }")
}

clang_hello() {
	cd "$CLANG"
	# shellcheck disable=SC2046 # the file is a list of arguments
	set -- ./cc1 $(cat hello.args)
	for _ in $(seq 9); do
		timed 1 nm -S -n cc1
		nm_cpu=$CPU
		timed 1 "$@"
		plain_cpu=$CPU
		timed 1 orderfile record -o "$scratch/hello.trace" -- "$@"
		awk "BEGIN { added = $CPU - $plain_cpu; print added, added / $nm_cpu }"
	done >"$scratch/added"
	cd "$scratch"
	figure 'clang hello: functions that ran' "$(orderfile functions hello.trace | wc -l)"
	figure 'clang hello: CPU seconds added' "$(cut -d ' ' -f 1 added | median)"
	figure 'clang hello: CPU time added / that of nm -S -n' \
		"$(ratio "$(cut -d ' ' -f 2 added | median)" 1)" '<=' 2
}

stops_among_threads() {
	for _ in $(seq 7); do
		alone=$(orderfile record ./stops 0 2>errors)
		crowded=$(orderfile record ./stops 4000 2>errors)
		echo "$alone $(ratio "$crowded" "$alone")"
	done >stop_times
	figure 'A stop: microseconds of CPU time' "$(cut -d ' ' -f 1 stop_times | median)"
	figure 'A stop with 4,000 idle threads / with none: CPU time' "$(cut -d ' ' -f 2 stop_times | median)" '<=' 2
}

need_clang
table Recording
clang_hello
rounds_for 10 compute 2000
compare '10 s of computation' 1.03 3 compute "$ROUNDS"
rounds_for 1 copy 2000000
compare 'One-byte reads and writes' 1.3 5 copy "$ROUNDS"
stops_among_threads
