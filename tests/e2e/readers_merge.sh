#!/bin/sh
# merge: any formats into one native file.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/readers.sh
. "$ROOT/tests/support/readers.sh"

setup_suite() {
	for format in gem5 temporal callgrind perf trace-event folded names; do
		cp "$ROOT/tests/fuzz/seeds/$format"/* .
	done
	cp "$ROOT/tests/data/format-1.trace" .
}

test_merging_in_parts_gives_the_same_bytes() {
	orderfile merge -o all.trace "$SUITE"/*
	: >joined.trace
	for trace in "$SUITE"/*; do
		orderfile merge "$trace" >>joined.trace
		if [ -f grown.trace ]; then
			orderfile merge -o grown.trace grown.trace "$trace"
		else
			orderfile merge -o grown.trace "$trace"
		fi
	done
	expect_same_file grown.trace all.trace
	orderfile merge - <joined.trace >rejoined.trace
	expect_same_file rejoined.trace all.trace
}

test_merged_file_lists_the_same_functions() {
	expect_status 0 orderfile merge -o all.trace "$SUITE"/*
	expect_text stderr 'merged 11 runs'
	orderfile functions --format json "$SUITE"/* >expected
	orderfile functions --format json all.trace >actual
	expect_same_file actual expected
}

# Which of the commands each format has the content for.
test_every_command_treats_a_merged_file_as_it_treats_the_original() {
	while read -r trace allowed; do
		orderfile merge -o merged.trace "$SUITE/$trace"
		for command in functions profile tree calls; do
			case " $allowed " in *" $command "*) status=0 ;; *) status=2 ;; esac
			for filter in --no-demangle --exclude=walk --lump=:kernel; do
				expect_status $status orderfile "$command" "$filter" "$SUITE/$trace"
				mv stdout expected
				expect_status $status orderfile "$command" "$filter" merged.trace
				if [ $status -eq 0 ]; then
					expect_same_file stdout expected
				else
					expect_empty stdout
				fi
			done
		done
	done <<-END
		profile.cpu.dat functions profile tree
		two.proftext functions
		small.out functions profile
		chains.txt functions profile tree
		mixed.json functions profile tree calls
		stacks.folded functions profile tree
		llvm.order functions
	END
}

test_binary_may_be_given_after_the_merge() {
	link_story
	printf '%s\n' 'main;Table::find 5' 'main;mix<long> 3' 'main;setup_alias 2' 'main;setup 1' >stacks
	orderfile merge -o merged.trace stacks
	for trace in stacks merged.trace; do
		list_functions -b app $trace
		expect_lines stdout main _ZN5Table4findEi _ZN5Table4findEPKc _Z3mixIlET_S0_ setup
		orderfile profile -b app $trace >$trace.profile
		orderfile pages -b app --format json $trace | jq '.traces[] | del(.trace)' >$trace.pages
	done
	expect_same_file merged.trace.profile stacks.profile
	expect_same_file merged.trace.pages stacks.pages
	orderfile merge -b app -o once.trace stacks "$SUITE/two.proftext"
	orderfile merge -b app -o twice.trace once.trace
	expect_same_file twice.trace once.trace
}

test_trees_that_we_write_are_read_back() {
	orderfile tree --no-demangle --format folded "$SUITE/mixed.json" >expected
	for format in gem5 folded; do
		orderfile tree --no-demangle --format $format "$SUITE/mixed.json" >written
		orderfile tree --no-demangle --format folded written >actual
		expect_same_file actual expected
	done
}

test_bad_input_leaves_the_old_output() {
	echo old >all.trace
	head -c 300 "$SUITE/format-1.trace" >cut.trace
	expect_status 2 orderfile merge -o all.trace "$SUITE/small.out" cut.trace
	expect_lines all.trace old
	expect_equal "$(echo all.trace*)" all.trace
}

test_full_disk_is_an_error() {
	expect_status 2 orderfile merge -o /dev/full "$SUITE/small.out"
	expect_text stderr /dev/full 'No space'
}

test_partial_recording_stays_marked_as_incomplete() {
	sed 's/completed/recording/; /^phase/,$d' "$SUITE/format-1.trace" >start.trace.partial
	expect_equal "$(events start.trace.partial | sed -n 1p)" 'run order nanoseconds none 1'
}

run_tests "$@"
