#!/bin/sh
# The native trace format, from the stored file of each released version.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

TRACE=$ROOT/tests/data/format-1.trace
DETAILED=$ROOT/tests/data/format-2.trace

test_version_1_gives_its_first_calls() {
	expect_status 0 orderfile functions "$TRACE"
	expect_lines stdout main 'Widget::Widget(int)' step finish
}

test_details_of_version_2_add_no_call() {
	expect_status 0 orderfile functions "$DETAILED"
	expect_lines stdout main step 0x1400
}

test_merge_keeps_details_and_writes_each_run_in_the_lowest_version() {
	orderfile merge "$DETAILED" -o alone.trace
	expect_same_file alone.trace "$DETAILED"
	orderfile merge "$TRACE" "$DETAILED" "$TRACE" -o all.trace
	grep ^orderfile-trace all.trace >headers
	expect_lines headers 'orderfile-trace 1 completed' 'orderfile-trace 2 completed'
	orderfile merge "$DETAILED" "$TRACE" -o part.trace
	orderfile merge "$TRACE" part.trace -o - >again.trace
	expect_same_file again.trace all.trace
	orderfile merge all.trace -o again.trace
	expect_same_file again.trace all.trace
}

test_filters_drop_the_details_of_what_they_drop() {
	for filter in '--exclude step' '--lump step' '--exclude 11'; do
		# shellcheck disable=SC2086
		orderfile merge $filter "$DETAILED" -o filtered.trace
		expect_text filtered.trace 0x1050 'watched 0' 'data 0'
		expect_no_text filtered.trace 0x1208 0x1210
	done
}

test_details_are_refused_where_they_do_not_belong() {
	for change in '1s/ 2 / 1 /' 's/,details//' 's/ 0x1050$/ -/' 's/inlined,blocks/inline/'; do
		sed "$change" "$DETAILED" >damaged.trace
		expect_status 2 orderfile functions damaged.trace
		expect_text stderr 'damaged here'
	done
}

test_order_file_needs_no_binary() {
	expect_status 0 orderfile generate "$TRACE"
	expect_text stdout .text.main .text._ZN6WidgetC1Ei .text._ZN6WidgetC2Ei .text.finish
}

test_trace_cut_anywhere_is_refused_and_the_output_is_untouched() {
	echo old >app.order
	for length in $(seq 3 17 $(($(wc -c <"$TRACE") - 2))); do
		head -c "$length" "$TRACE" >cut.trace
		expect_status 2 orderfile generate cut.trace -o app.order
		expect_text stderr cut.trace 'cut short' 'record it again'
	done
	expect_lines app.order old
}

test_lost_line_is_noticed() {
	grep -v '^first 200' "$TRACE" >short.trace
	expect_status 2 orderfile functions short.trace
	expect_text stderr short.trace damaged
}

test_word_in_place_of_a_frame_is_refused() {
	sed 's/^\(stack [0-9]* [0-9]*\) /\1 x/' "$TRACE" >damaged.trace
	expect_status 2 timeout 20 orderfile functions damaged.trace
	expect_text stderr "damaged.trace:$(grep -n -m 1 ^stack damaged.trace | cut -d : -f 1):"
}

test_partial_trace_is_read_with_a_warning() {
	sed 's/completed/recording/; /^phase/,$d' "$TRACE" >start.trace.partial
	printf 'first 30' >>start.trace.partial
	expect_status 0 orderfile functions --no-demangle start.trace.partial
	expect_lines stdout main _ZN6WidgetC1Ei
	expect_text stderr warning partial
}

test_newer_version_asks_for_a_newer_tool() {
	sed '1s/ 1 / 3 /' "$TRACE" >new.trace
	expect_status 2 orderfile functions new.trace
	expect_text stderr 'format version 3' newer
}

test_standard_input_and_windows_line_endings() {
	sed 's/$/\r/' "$TRACE" | orderfile functions --format json - >list.json
	expect_json list.json '.functions[1] | .address == "0x1180" and .size == 32 and
		.module == "/opt/my app/app" and .aliases == ["_ZN6WidgetC1Ei", "_ZN6WidgetC2Ei"]'
}

run_tests "$@"
