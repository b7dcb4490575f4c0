#!/bin/sh
# The output of real profilers, on a program whose calls are known.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/readers.sh
. "$ROOT/tests/support/readers.sh"

setup_suite() {
	link_story
}

test_callgrind_gives_the_order_of_first_calls_in_each_spelling() {
	for options in --demangle=yes '--demangle=no --dump-instr=yes' \
		'--dump-instr=yes --collect-jumps=yes --separate-callers=2 --cache-sim=yes'; do
		# shellcheck disable=SC2086
		valgrind -q --tool=callgrind $options --callgrind-out-file=app.out "$SUITE/app" 2>log
		for binary in app relinked; do
			list_story -b "$SUITE/$binary" app.out
			expect_story story worker finish
		done
		list_functions -b "$SUITE/app" app.out
		expect_equal "$(head -n 1 stdout)" _start
		events app.out >actual
		expect_total_cost actual app.out totals:
		expect_text actual 'run order,complete,costs,edges none instructions' \
			'edge 0 parse step 3' 'edge 0 render step 1'
	done
	head -n -2 app.out >cut.out
	expect_refusal 'cut short' cut.out
}

test_callgrind_without_ids_claims_no_order_and_addresses_tell_statics_apart() {
	strip -g "$SUITE/app" -o app
	valgrind -q --tool=callgrind --dump-instr=yes --compress-strings=no --compress-pos=no \
		--callgrind-out-file=app.out ./app
	events app.out >actual
	expect_text actual 'run complete,costs,edges '
	awk '$1 == "cost" && $3 == "step" { print $5 }' actual | sort >calls
	expect_lines calls 1 3
}

test_cachegrind_gives_costs() {
	valgrind -q --tool=cachegrind --cache-sim=no --cachegrind-out-file=app.out "$SUITE/app" 2>log
	events app.out >actual
	expect_text actual 'run complete,costs none instructions'
	expect_total_cost actual app.out summary:
}

test_uftrace_gives_every_call() {
	story_objects traced gcc -pg
	gcc -pg traced/*.o -o app
	# With events, each pre-emption would be a call in the trace.
	uftrace record --no-event --no-libcall ./app 1 fork
	uftrace dump --chrome --demangle=no >mangled.json
	uftrace dump --chrome >demangled.json
	for trace in mangled.json demangled.json; do
		list_functions -b "$SUITE/relinked" "$trace"
		grep -v -e step -e find stdout >story
		expect_lines story main setup parse render use_tables _Z3mixIlET_S0_ worker in_child finish
		expect_equal "$(grep -c -e step -e find stdout)" 4
	done
	expect_text stderr "'Table::find' fit several functions"
	expect_equal "$(events mangled.json | grep -c '^enter .* step$')" 4
	uftrace dump --flame-graph --sample-time 1ns --demangle=no >app.folded
	events app.folded | cut -d ' ' -f 4- >stacks
	expect_text stacks 'main parse step' 'main render step'
}

test_time_trace_of_clang_nests() {
	clang -ftime-trace -ftime-trace-granularity=0 -c "$PROGRAMS/readers/render.c"
	events render.json >actual
	expect_equal "$(grep -c ^enter actual)" \
		"$(jq '[.traceEvents[] | select(.ph == "X")] | length' render.json)"
	awk '$1 == "thread" { thread = $3 }
		$1 == "enter" { stack[thread, ++depth[thread]] = $3 }
		$1 == "exit" && stack[thread, depth[thread]--] != $3 { exit 1 }' actual
}

test_callgrind_dumps_of_one_process_are_one_run() {
	valgrind -q --tool=callgrind --callgrind-out-file=whole.out "$SUITE/app"
	events -b "$SUITE/app" whole.out | grep -e '^run' -e ' step ' | sort >expected
	number=0
	for options in --combine-dumps=no --combine-dumps=yes --separate-threads=yes; do
		number=$((number + 1))
		mkdir $number
		valgrind -q --tool=callgrind --dump-before=render --dump-after=use_tables $options \
			--callgrind-out-file=$number/out "$SUITE/app"
		list_story -b "$SUITE/app" $number
		expect_story story worker finish
		events -b "$SUITE/app" $number | grep -e '^run' -e ' step ' | sort >actual
		expect_same_file actual expected
	done
	expect_equal "$(events 1/out 1/out.1 | grep ^run)" 'run order,costs,edges none instructions 1'
	expect_equal "$(events 1/out.2 1/out.1 | grep ^run)" 'run order,costs,edges none instructions 1'
	cp 2/out 1/other
	expect_equal "$(events 1 | grep -c '^run order,complete')" 2
}

test_callgrind_dumps_of_some_threads_are_not_complete() {
	valgrind -q --tool=callgrind --separate-threads=yes --callgrind-out-file=out "$SUITE/app"
	expect_equal "$(events out-0* | grep -c '^run order,complete')" 1
	for some in out-01 out-02; do
		expect_equal "$(events $some | grep ^run)" 'run order,costs,edges none instructions 1'
	done
}

run_tests "$@"
