#!/bin/sh
# The instrumentation runtime against empty hooks and against uftrace, and the reader of its logs.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

SOURCES=$ROOT/tools/bench/runtime
unset ORDERFILE_LOG_DIR ORDERFILE_LOG_MODE ORDERFILE_LOG_LIMIT

gcc -O2 -c -finstrument-functions "$SOURCES/calls.c" -o both.o
clang -O2 -c -finstrument-function-entry-bare "$SOURCES/calls.c" -o bare.o
gcc -O2 -c "$SOURCES/empty_hooks.c" -o empty.o

# The two programs take turns, so that a change in the machine's load falls on both.
first_call_ratio() {
	gcc "$1" empty.o -o empty
	gcc "$1" "$BUILD/lib/liborderfile-rt.a" -o recorded
	for _ in 1 2 3 4 5; do
		timed 1 ./empty 5000
		empty_cpu=$CPU
		timed 1 ./recorded 5000
		ratio "$CPU" "$empty_cpu"
	done >ratios
	median <ratios
}

table 'The instrumentation runtime, on a program that does little but call'
figure 'First-call mode, CPU time over empty hooks: gcc -finstrument-functions' \
	"$(first_call_ratio both.o)" '<=' 1.2
figure 'The same: clang -finstrument-function-entry-bare' "$(first_call_ratio bare.o)" '<=' 1.2

# One program for both tools, each of which preloads its own hooks.
gcc both.o -o program
timed 3 sh -c 'rm -rf uftrace.data; uftrace record --no-libcall --no-event ./program 400'
uftrace_cpu=$CPU
calls=$(uftrace report -f call | awk '$1 ~ /^[0-9]+$/ { sum += $1 } END { print sum }')

full="LD_PRELOAD='$BUILD/lib/liborderfile-rt.so' ORDERFILE_LOG_MODE=full ./program"
timed 3 sh -c "rm -rf orderfile-logs; $full 400"
figure "Full mode, CPU time over \`uftrace record\` ($calls calls)" \
	"$(ratio "$CPU" "$uftrace_cpu")" '<=' 1
figure 'Full mode, CPU nanoseconds a call' "$(ratio "${CPU}e9" "$calls")"

timed 1 orderfile functions orderfile-logs
figure 'Reading 10 million events, peak memory (MiB)' "$MEMORY"
small_memory=$MEMORY
sh -c "rm -rf orderfile-logs; $full 4000" >/dev/null
timed 1 orderfile functions orderfile-logs
figure 'Reading 100 million events, peak memory (MiB)' "$MEMORY" '<=' $((small_memory + 1))
figure 'Million events read a CPU second' "$(ratio "$((calls * 20))e-6" "$CPU")"
