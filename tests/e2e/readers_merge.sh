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
