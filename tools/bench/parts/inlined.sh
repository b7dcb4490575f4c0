#!/bin/sh
# What `record --inlined` costs on a generated program: 2,000 functions with 60 inlined copies each.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# Every fifth function runs, and takes half of its branches.
awk 'BEGIN {
	print "volatile int sink;"
	for (i = 0; i < 500; i++) {
		printf "static inline int leaf%d(int n) { return sink += n + %d; }\n", i, i
		printf "static inline int wrap%d(int n) { sink = n; return leaf%d(n) + 1; }\n", i, i
	}
	for (f = 0; f < 2000; f++) {
		printf "__attribute__((noinline)) void work%d(int n) {\n", f
		for (i = 0; i < 30; i++)
			printf "\tif (n >> %d & 1) wrap%d(n);\n", i, (f * 7 + i) % 500
		print "}"
	}
	print "int main(void) {"
	for (f = 0; f < 2000; f += 5)
		printf "\twork%d(0x15555555);\n", f
	print "}"
}' >app.c
clang -O2 -g app.c -o app

timed 5 llvm-dwarfdump --debug-info app
dump_cpu=$CPU
timed 5 orderfile record -o plain.trace ./app
plain_cpu=$CPU plain_memory=$MEMORY
timed 5 orderfile record --inlined -o inlined.trace ./app
added=$(awk "BEGIN { print $CPU - $plain_cpu }")

table 'Recording inlined copies'
figure 'Inlined copies' "$(llvm-dwarfdump --debug-info app | grep -c DW_TAG_inlined_subroutine)" \
	'>=' 100000
figure 'Traps on copies that were reached' "$(grep -c ^inlined inlined.trace)"
figure 'CPU seconds added to a plain recording' "$added"
figure 'MiB added to a plain recording' $((MEMORY - plain_memory))
figure 'CPU time added / that of llvm-dwarfdump' "$(ratio "$added" "$dump_cpu")"
