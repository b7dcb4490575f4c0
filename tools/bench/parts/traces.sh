#!/bin/sh
# Reading traces: how time grows with their number, and memory with their length.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

FUNCTIONS=20000

awk -v count=$FUNCTIONS 'BEGIN { for (i = 0; i < count; i++)
	printf "%016x %016x T function_%d\n", 4096 + 64 * i, 48, i }' >app.nm

# make_runs DIRECTORY COUNT: a directory of logs for each run, which calls a tenth of the functions.
make_runs() {
	seq -f "$1/%04.0f" "$2" | xargs mkdir -p
	awk -v top="$1" -v runs="$2" -v count=$FUNCTIONS 'BEGIN {
		for (run = 1; run <= runs; run++) {
			file = sprintf("%s/%04d/cyglog.1.1-0", top, run)
			print "10000000-20000000 r-xp 00000000 fe:00 1 /gone/app" >file
			for (i = 0; i < count / 10; i++) {
				called = i < count / 20 ? i : (i * 7 + run * 131) % count
				printf "1 %d\t1:%d\t0x%x\n", i, run, 268439552 + 64 * called >file
			}
			close(file)
		}
	}'
	mkdir "$1-native" "$1-threads"
	for run in "$1"/*; do
		orderfile merge -b app.nm -o "$1-native/${run##*/}.trace" "$run" 2>/dev/null
		ln "$run/cyglog.1.1-0" "$1-threads/cyglog.1.${run##*/}-0"
	done
}

make_runs many 1000
mkdir few few-native few-threads
for set in '' -native -threads; do
	cp -rl "many$set"/*0[01][0-9][0-9]* "many$set"/*0200* "few$set"
done

# growth LABEL SET ARGUMENT...: n log n allows 6.5 times the time for 5 times the traces.
growth() {
	label=$1 set=$2
	shift 2
	timed 5 orderfile "$@" "few$set"/*
	few_cpu=$CPU
	timed 3 orderfile "$@" "many$set"/*
	figure "$label: CPU seconds, MiB" "$CPU, $MEMORY"
	figure "$label: CPU time over that of 200" "$(ratio "$CPU" "$few_cpu")" '<=' 6.5
}

table "1,000 traces, each of 2,000 functions out of $FUNCTIONS"
growth 'merge, native traces' -native merge
growth 'functions, native traces' -native functions
growth 'generate, native traces' -native generate
growth 'functions, directories of cygprofile logs' '' functions -b app.nm
growth 'functions, cygprofile logs of one run' -threads functions -b app.nm

# stream FORMAT EVENTS: prints a trace of that many events, over 1,000 functions.
stream() {
	awk -v format="$1" -v events="$2" 'BEGIN {
		if (format == "cyglog") print "10000000-20000000 r-xp 00000000 fe:00 1 /gone/app"
		if (format == "callgrind") print "events: Ir"
		if (format == "trace-event") print "["
		for (i = 0; i < events; i++) {
			f = i % 1000
			if (format == "cyglog") printf "%d 0 1:%d 0x%x\n", i, i / 1000 % 8, 268439552 + 64 * f
			else if (format == "callgrind") printf "fn=function_%d\n1 5\n", f
			else if (format == "folded") printf "function_0;function_%d 1\n", f
			else if (format == "perf") printf "app 1 %d.000000: cycles: 1000 function_%d (/gone/app)\n", i, f
			else printf "{\"ph\":\"X\",\"ts\":%d,\"dur\":1,\"name\":\"function_%d\"},\n", i, f
		}
	}'
}

table 'Long traces in the formats of other tools, read by functions'
for format in cyglog callgrind folded perf trace-event; do
	stream $format 300000 >long.txt
	timed 1 orderfile functions -b app.nm long.txt
	short_memory=$MEMORY
	stream $format 3000000 >long.txt
	timed 1 orderfile functions -b app.nm long.txt
	figure "$format: million events per CPU second" "$(ratio 3 "$CPU")"
	figure "$format: memory at 3 million events over that at 300,000" \
		"$(ratio "$MEMORY" "$short_memory")" '<=' 1.2
done

# A partial trace needs no count at its end, so it can be made as it is read.
cat >calls.sh <<'END'
{
	echo 'orderfile-trace 1 recording'
	echo 'run app order,calls nanoseconds nanoseconds 1'
	echo 'module 0 app - -'
	echo 'symbol 0 0 function 0x1000 16 - - main'
	yes "$(printf 'enter 1 0\nexit 1 0')" | head -n "$1"
} | orderfile profile -
END
table 'A long native trace, read by profile'
timed 1 sh calls.sh 10000000
short_memory=$MEMORY
timed 1 sh calls.sh 100000000
figure 'Million events per CPU second' "$(ratio 100 "$CPU")"
figure 'Memory at 100 million events over that at 10 million' \
	"$(ratio "$MEMORY" "$short_memory")" '<=' 1.2
