#!/bin/sh
# How fast `profile` and `tree` read an emulator trace, and in how much memory.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../../../tests/support/qtrace.sh
. "$ROOT/tests/support/qtrace.sh"

build_trace_writer .
# shellcheck disable=SC2046 # one word for each function
arm_file root/app '-Ttext=0x8000' $(seq -f 'f%g' 0 1999)
arm_file vmlinux '-Ttext=0xc0008000' schedule

# walk BLOCKS PERCENT: a walk through calls and returns, in which that share of blocks ends in one.
walk() {
	awk -v blocks="$1" -v percent="$2" '
		function draw(n) { seed = seed * 16807 % 2147483647; return seed % n }
		function run(ending) {
			print "run f" name[depth] "+" at[depth], 2 + draw(9), "nop", ending
			at[depth] = at[depth] % 240 + 8
		}
		BEGIN {
			seed = 1
			name[0] = at[0] = depth = 0
			for (left = blocks; left > 0; left--) {
				if (left <= depth + 2) {
					run(depth ? "ret" : "b")
					depth -= depth > 0
				} else if (draw(100) >= percent) {
					run("b")
				} else if (depth && draw(16) < depth) {
					run("ret")
					depth--
				} else {
					run("bl")
					name[++depth] = 1 + draw(1999)
					at[depth] = 0
				}
			}
		}'
}

# make_trace MILLIONS repeat|unroll BLOCKS PERCENT: four processes take turns at that walk.
make_trace() {
	rm -rf trace
	walk "$3" "$4" >body
	{
		arm_symbols root/app
		echo 'mmap 0x8000 0x90000 0 /app'
		for process in 1 2 3 4; do
			printf '%s\n' "fork $process $process" "switch $process" \
				"$2 $(($1 * 1000000 / $3 / 4))"
			cat body
			echo end
		done
	} | qtrace_write trace 1
}

# rate LABEL MILLIONS COMMAND [TARGET...]
rate() {
	timed 3 orderfile "$3" -r root trace vmlinux
	rate_label=$1 rate_value=$(ratio "$2" "$CPU")
	shift 3
	figure "$rate_label: million events per CPU second" "$rate_value" "$@"
}

table 'Reading emulator traces'
make_trace 10 repeat 1000 25
timed 1 orderfile profile -r root trace vmlinux
small_memory=$MEMORY
make_trace 100 repeat 1000 25
rate 'profile, 1,000 interleaved repeats, every 4th block a call or return' 100 profile '>=' 20
figure 'Memory at 10 million events (MiB)' "$small_memory"
figure 'Memory at 100 million events (MiB)' "$MEMORY" '<=' $((small_memory + 1))
rate 'tree, the same trace' 100 tree

make_trace 10 unroll 50000 25
timed 1 orderfile profile -r root trace vmlinux
small_memory=$MEMORY
make_trace 100 unroll 50000 25
rate 'profile, no repeats, every 4th block a call or return' 100 profile '>=' 20
figure 'Memory at 10 million events, no repeats (MiB)' "$small_memory"
figure 'Memory at 100 million events, no repeats (MiB)' "$MEMORY" '<=' $((small_memory + 1))

make_trace 40 unroll 50000 100
rate 'profile, no repeats, every block a call or return' 40 profile '>=' 20
