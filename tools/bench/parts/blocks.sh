#!/bin/sh
# Split blocks on two real programs, against ordered functions and against BOLT. callgrind counts
# the pages and the instructions. SQLite is split by a relink, and Jsonnet by compiling it again.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../../../tests/support/oracles.sh
. "$ROOT/tests/support/oracles.sh"
# shellcheck source=../../../tests/support/blocks.sh
. "$ROOT/tests/support/blocks.sh"

HERE=$ROOT/tools/bench/blocks
SCRIPTS=$HERE
PREPARED=${BENCH_BLOCKS:-$BUILD/bench/blocks}
JSONNET=$PREPARED/jsonnet-source
BOLT=/usr/lib/llvm-19/bin/llvm-bolt
"$HERE/prepare" "$PREPARED" >&2

# Each program has four functions. PROGRAM_run SCENARIO COMMAND... adds the scenario's arguments.
sqlite_run() {
	scenario=$1 rows=2000
	shift
	case $scenario in *-long) rows=60000 ;; esac
	"$@" -batch -cmd "create table size as select $rows as rows" :memory: \
		".read $SCRIPTS/${scenario%-long}.sql"
}

sqlite_order() {
	orderfile link -q --order order "$@" -- clang-19 -O2 -flto=thin -fuse-ld=lld \
		"$PREPARED/sqlite3.o" "$PREPARED/shell.o" -lm -Wl,-T,"$HERE/stubs-first.ld" -o linked \
		-Wl,--lto-basic-block-address-map,--thinlto-cache-dir="$PREPARED/cache"
}

sqlite_split() {
	sqlite_order --blocks blocks
}

# The statements of one of SQLite's test scripts, as they stand. Many fail or are cut off.
statements_of() {
	awk '/^ *}/ && inside { inside = 0; print ";" } inside; /(execsql|catchsql).*{ *$/ { inside = 1 }' \
		"$1" | grep -viE 'random|now|attach|current_|vacuum into'
}

sqlite_suite() {
	for script in "$PREPARED"/sqlite-source/test/select?.test \
		"$PREPARED"/sqlite-source/test/join*.test "$PREPARED"/sqlite-source/test/json*.test \
		"$PREPARED"/sqlite-source/test/window?.test "$PREPARED"/sqlite-source/test/alter*.test \
		"$PREPARED"/sqlite-source/test/trigger?.test "$PREPARED"/sqlite-source/test/where?.test; do
		statements_of "$script" |
			"$1" -batch -cmd '.progress 1000 --limit 100 --reset --quiet' :memory: 2>&1 |
			head -n 5000
	done
}

jsonnet_run() {
	scenario=$1
	shift
	case $scenario in
	trained) "$@" "$JSONNET/examples/landingpage.jsonnet" ;;
	trained-long) "$@" -e "[import '$JSONNET/examples/landingpage.jsonnet' for i in std.range(1, 1500)]" ;;
	held-out) "$@" "$JSONNET/test_suite/format.jsonnet" ;;
	held-out-long) "$@" "$JSONNET/benchmarks/bench.03.jsonnet" ;;
	esac
}

jsonnet_order() {
	orderfile link -q --order order -- clang++-19 -fuse-ld=lld "$PREPARED"/jsonnet-objects/*.o \
		-Wl,--gc-sections,-T,"$HERE/stubs-first.ld" -o linked
}

jsonnet_split() {
	"$HERE/compile-jsonnet" "$JSONNET" objects -fbasic-block-sections=list="$PWD/blocks"
	orderfile link -q --order order --blocks blocks -- clang++-19 -fuse-ld=lld objects/*.o \
		-Wl,--gc-sections,-T,"$HERE/stubs-first.ld" -o linked
}

# Half of these end in an exception.
jsonnet_suite() {
	for test in "$JSONNET"/test_suite/*.jsonnet; do
		"$1" --ext-str var1=test --ext-code 'var2={x:1,y:2}' "$test" 2>&1 || echo "status $?"
	done
}

# count SCENARIO VARIANT: sets PAGES and LIMIT.
count() {
	"${program}_run" "$1" executed_addresses "$PWD/$2" >addresses
	# Outside .text, as in the PLT and in much of BOLT's output, callgrind gives loaded addresses.
	awk "$HEX"'/^ob=/ { is_stray = $0 == "ob=???" }
		is_stray && /^0x/ && hex($1) < 2 ^ 26 { printf "0x%x\n", hex($1) - hex("0x108000") }' \
		callgrind.out >>addresses
	executed_pages "$2" addresses >counted
	read -r PAGES LIMIT <counted
}

# instructions SCENARIO VARIANT
instructions() {
	"${program}_run" "$1" valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file=/dev/null \
		"./$2" 2>&1 >/dev/null | awk '/I +refs/ { gsub(",", "", $NF); print $NF }'
}

run_bolt() {
	"$BOLT" -instrument -instrumentation-file="$PWD/profile" unordered -o instrumented
	"${program}_run" trained ./instrumented
	"$BOLT" unordered -data=profile -reorder-blocks=ext-tsp -reorder-functions=cdsort \
		-split-functions -split-all-cold -split-eh -o bolted
}

build_variants() {
	cp "$PREPARED/$program" unordered
	for each in trained held-out; do
		"${program}_run" $each orderfile record --blocks -o $each.trace -- ./unordered
	done
	orderfile generate trained.trace -o order --blocks-output blocks
	"${program}_order"
	mv linked order-only
	"${program}_split"
	mv linked split-up
	run_bolt
}

# show_pages SCENARIO: sets the figures that the targets need.
show_pages() {
	count "$1" unordered
	figure "$1: pages, unordered" "$PAGES"
	figure "$1: the limit before the split, which lengthens jumps" "$LIMIT"
	count "$1" order-only
	figure "$1: pages, functions ordered" "$PAGES"
	ordered_pages=$PAGES
	count "$1" bolted
	figure "$1: pages, BOLT 19" "$PAGES"
	bolt_pages=$PAGES
	count "$1" split-up
	if [ "$1" = trained ]; then
		figure "$1: pages, blocks split" "$PAGES" '<' "$bolt_pages"
		figure "$1: pages / the limit of $LIMIT" "$(ratio "$PAGES" "$LIMIT")" '<=' 1.08
	else
		figure "$1: pages, blocks split" "$PAGES" '<=' "$ordered_pages"
	fi
	figure "$1: pages that \`pages --blocks\` predicted" "$(orderfile pages --format json \
		--order order --blocks blocks "$1.trace" | jq '.traces[0].blocks.pages')"
	figure "$1, long: instructions / those with functions ordered" \
		"$(ratio "$(instructions "$1-long" split-up)" "$(instructions "$1-long" order-only)")" '<=' 1.01
}

show_recording_cost() {
	"${program}_run" trained timed 9 orderfile record -o timed.trace -- ./unordered
	plain_cpu=$CPU
	"${program}_run" trained timed 9 orderfile record --blocks -o timed.trace -- ./unordered
	blocks=$(grep -c ^block timed.trace)
	figure "Microseconds of CPU that --blocks adds for each of the $blocks that ran" \
		"$(awk "BEGIN { printf \"%.0f\", ($CPU - $plain_cpu) * 1e6 / $blocks }")"
}

# scenarios_run SCENARIO COMMAND...: as sqlite_run, where some statements may fail.
scenarios_run() {
	sqlite_run "$@" 2>/dev/null || :
}

# Any algorithm but `grouped` leaves the blocks that ran in their functions.
build_for_scenarios() {
	cp "$PREPARED/sqlite" unordered
	cp "$HERE"/*.sql .
	for each in $TEST_SCRIPTS $UNSEEN_SCRIPT; do
		statements_of "$PREPARED/sqlite-source/test/$each.test" >"$each.sql"
	done
	for each in $SCENARIOS; do
		scenarios_run "$each" orderfile record --blocks -o "$each.trace" -- ./unordered
	done
	for algorithm in balanced auto; do
		orderfile generate --algorithm $algorithm ./*.trace -o order --blocks-output blocks
		sqlite_split
		mv linked $algorithm
	done
}

show_scenarios() {
	before=0 after=0 limits=0
	for each in $SCENARIOS $UNSEEN_SCRIPT; do
		count "$each" balanced
		figure "$each: pages, one hot part for each function" "$PAGES"
		[ "$each" = "$UNSEEN_SCRIPT" ] || before=$((before + PAGES))
		count "$each" auto
		figure "$each: pages, parts placed by their runs" "$PAGES"
		figure "$each: the limit" "$LIMIT"
		[ "$each" != "$UNSEEN_SCRIPT" ] || continue
		after=$((after + PAGES)) limits=$((limits + LIMIT))
		figure "$each: pages that \`pages --blocks\` predicted" "$(orderfile pages --format json \
			--order order --blocks blocks "$each.trace" | jq '.traces[0].blocks.pages')"
	done
	figure "Trained runs: pages / the limit, one hot part" "$(ratio $before $limits)"
	figure "Trained runs: pages / the limit, parts placed" "$(ratio $after $limits)" '<=' 1.25
	program=sqlite
	figure "A long run: instructions / those with one hot part" \
		"$(ratio "$(instructions trained-long auto)" "$(instructions trained-long balanced)")" '<=' 1.01
}

compare_suite() {
	"${program}_suite" ./unordered >expected
	"${program}_suite" "./$1" >actual
	figure "Of $(wc -l <expected) lines that its tests print, those that differ" \
		"$(diff -a expected actual | grep -ac '^[<>]' || :)" '<=' 0
}

for program in ${BENCH_PROGRAMS-sqlite jsonnet}; do
	mkdir "$program" && cd "$program"
	build_variants >/dev/null
	table "Split blocks: $program"
	show_pages trained
	show_pages held-out
	compare_suite split-up
	show_recording_cost
	cd ..
done

TEST_SCRIPTS='json101 select1 trigger1 window1' UNSEEN_SCRIPT=join
SCENARIOS="trained held-out $TEST_SCRIPTS"
mkdir scenarios && cd scenarios
program=scenarios SCRIPTS=.
build_for_scenarios >/dev/null
table "Split blocks: six scenarios of SQLite, and $UNSEEN_SCRIPT, which was not recorded"
show_scenarios
compare_suite auto
