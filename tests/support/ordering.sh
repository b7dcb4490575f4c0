# shellcheck shell=sh
# A program of many functions, of which a run calls those that it is told to.

# write_functions FIRST LAST: fN for each N, of uneven size, and every 50th aligned to 512 bytes.
write_functions() {
	seq "$1" "$2" | awk '{
		printf "%svoid f%d(void) { __asm__ volatile(\".fill %d, 1, 0x90\"); }\n",
			$1 % 50 == 7 ? "__attribute__((aligned(512))) " : "", $1, 20 + $1 * 7919 % 1500
	}'
}

# Makes the objects. 0 to 899 have sections of their own and 900 to 999 share one. 1000 and 1001
# each call a static named `twin`.
compile_program() {
	write_functions 0 899 >own.c
	write_functions 900 999 >shared.c
	{
		seq -f 'void f%g(void);' 0 1001
		echo 'void (*const table[])(void) = {'
		seq -f 'f%g,' 0 1001
		echo '};'
	} >table.c
	gcc -O2 -fno-ipa-icf -c shared.c
	gcc -O2 -fno-ipa-icf -ffunction-sections -c own.c table.c "$PROGRAMS/ordering/driver.c"
	gcc -O2 -ffunction-sections -c -DENTRY=f1000 -DBYTES=100 -o small.o "$PROGRAMS/ordering/twin.c"
	gcc -O2 -ffunction-sections -c -DENTRY=f1001 -DBYTES=30000 -o large.o "$PROGRAMS/ordering/twin.c"
}

# link_program OUTPUT [OPTION...]
link_program() {
	link_output=$1
	shift
	gcc -o "$link_output" "$SUITE/driver.o" "$SUITE/large.o" "$SUITE/own.o" "$SUITE/shared.o" \
		"$SUITE/small.o" "$SUITE/table.o" "$@"
}

# record_calls TRACE NUMBER...
record_calls() {
	record_output=$1
	shift
	orderfile record -o "$record_output" -- "$SUITE/app" "$@" 2>record.log
}

# numbered ORDER: the numbers of the fN in a portable order file, on one line.
numbered() {
	sed -n 's/^\.text\.f\([0-9]*\)$/\1/p' "$1" | xargs
}

# mean_ratio PAGES-ARGUMENT...: pages over the floor, as the mean of the runs.
mean_ratio() {
	orderfile pages --format json "$@" | jq '[.traces[] | .pages / .floor] | add / length'
}

# expect_true EXPRESSION, of numbers
expect_true() {
	# awk would take jq's null for 0.
	case $1 in *null*) fail "a number is missing: $1" ;; esac
	awk "BEGIN { exit !($1) }" || fail "not true: $1"
}
