#!/bin/sh
# What recording costs under qemu-user, on long runs.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# compare LABEL QEMU PROGRAM WORK ROUNDS: plain and recorded runs take turns, so that drift cancels.
compare() {
	label=$1
	shift
	for _ in 1 2 3; do
		timed 1 "$@"
		plain_cpu=$CPU
		timed 1 orderfile record "$@"
		ratio "$CPU" "$plain_cpu"
	done >ratios
	figure "$label, recorded / plain qemu: CPU time" "$(median <ratios)" '<=' 1.3
}

# Static, so that the C library's functions are watched too.
aarch64-linux-gnu-gcc -O2 -static -o aarch64 "$ROOT/tools/bench/record/workload.c"
arm-linux-gnueabihf-gcc -O2 -mthumb -static -o thumb "$ROOT/tools/bench/record/workload.c"

table 'Recording under qemu'
compare 'AArch64, calls of tiny functions' qemu-aarch64 ./aarch64 compute 1000
compare 'Thumb, calls of tiny functions' qemu-arm ./thumb compute 1000
compare 'AArch64, one-byte reads and writes' qemu-aarch64 ./aarch64 copy 3000000
