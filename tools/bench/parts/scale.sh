#!/bin/sh
# Growth with the size of the binary: 170,000 functions against 1.7 million, of which a tenth run.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# Growth as n log n allows 10 * log(1.7e6) / log(1.7e5).
LIMIT=11.9

# build COUNT: a program in COUNT/, its trace, and an order file that it follows.
build() {
	mkdir "$1"
	awk -v count="$1" '
		function name(i) { return sprintf("_ZN6engine9component%07dEv", i) }
		function define(i) {
			printf ".type %s,@function\n%s: nop; nop; nop; ret\n.size %s,4\n", name(i), name(i), name(i)
		}
		BEGIN {
			print ".section .note.GNU-stack,\"\",@progbits\n.text"
			print ".globl main\n.type main,@function\nmain:"
			for (i = 0; i < count; i += 10) print "call " name(i)
			print "xor %eax,%eax; ret\n.size main,.-main"
			for (i = 0; i < count; i += 10) define(i)
			for (i = 0; i < count; i++) if (i % 10) define(i)
		}' | cc -x assembler - -o "$1/app"
	orderfile record -o "$1/trace" -- "$1/app" 2>/dev/null
	orderfile generate "$1/trace" -o "$1/order" 2>/dev/null
}

# growth LABEL ARGUMENT...: runs orderfile with these arguments in each directory.
growth() {
	label=$1
	shift
	cd "$scratch/170000"
	# Ten runs in one measurement, since the clock counts in hundredths of a second.
	timed 3 sh -c "for run in 1 2 3 4 5 6 7 8 9 10; do orderfile \"\$@\" || exit; done" sh "$@"
	small_cpu=$(ratio "$CPU" 10) small_memory=$MEMORY
	cd "$scratch/1700000"
	timed 3 orderfile "$@"
	figure "\`$label\`: CPU time ($CPU s)" "$(ratio "$CPU" "$small_cpu")" '<=' "$LIMIT"
	figure "\`$label\`: memory ($MEMORY MiB)" "$(ratio "$MEMORY" "$small_memory")" '<=' "$LIMIT"
}

build 170000
build 1700000
table '1.7 million functions, over 170,000'
growth record record -o again -- ./app
growth 'generate -b' generate -b app trace
growth check check order app
growth 'pages --order' pages --order order trace
growth patch patch order app
growth 'coverage --format json' coverage --format json trace
