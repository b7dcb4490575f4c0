#!/bin/sh
# Emulator traces against what really ran, and against the output of the emulator's own tools.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# each_trace FUNCTION: calls it with a case's directory and one of its traces.
each_trace() {
	for trace in "$SAMPLES"/qtrace/*/trace-v?; do
		"$1" "$(dirname "$trace")" "$trace"
	done
}

# Functions as MODULE:ADDRESS, the way truth.tsv has them.
PLACE='def place: if .module | test("vmlinux$") then "(kernel):" + .address
	elif .module == "(bootloader)" then "(boot code):0x0"
	elif .module == "(exception vectors)" then "(vector page):0xffff0000"
	elif .name == "(kuser_cmpxchg)" then "(vector page):0xffff0fc0"
	else .module + ":" + .address end;'

# true_column CASE COLUMN
true_column() {
	awk -F '\t' -v column="$2" 'NR > 1 && $1 != "-" { print $5 ":" $6, $column }' "$1/truth.tsv"
}

check_cycles() {
	orderfile profile --no-methods --format json -r "$1/root" "$2" "$1/vmlinux" |
		jq -r "$PLACE"'.functions[] | "\(place) \(.self)"' | sort >actual
	true_column "$1" 2 | sort >expected
	expect_same_file actual expected
}

test_cycles_are_true() {
	each_trace check_cycles
}

check_order() {
	orderfile functions --format json -r "$1/root" --kernel "$1/vmlinux" "$2" |
		jq -r "$PLACE"'.functions[] | select(.module | test("(apk|jar)$") | not) |
			"\(place) \(.time)"' >actual
	true_column "$1" 1 >expected
	expect_same_file actual expected
}

test_order_and_times_of_first_execution_are_true() {
	each_trace check_order
}

# The truth counts every block at a first address, and ret_fast_syscall is returned to.
check_calls() {
	orderfile profile --format json -r "$1/root" "$2" "$1/vmlinux" | jq -r "$PLACE"'.functions[] |
		select(.name | test("^(ret_fast_syscall$|[(]vector)|[.]plt$|/") | not) |
		"\(place) \(.calls)"' | sort >actual
	true_column "$1" 4 | sort | comm -23 actual - >untrue
	[ "$(wc -l <actual)" -gt 50 ] || fail "too few functions"
	expect_empty untrue
}

test_calls_are_true() {
	each_trace check_calls
}

# The original of version 2 loses the library that was unmapped, unless a filter hides that.
original_is_right() {
	case $1 in
	expected/v2/profile_trace.include-pid.txt | expected/v2/profile_trace.include-funcs.txt) ;;
	expected/v2/profile_trace.exclude-kernel-libs.txt | expected/v2/profile_trace.lump.txt) ;;
	expected/v2/profile_trace.* | *.rev-a.txt) return 1 ;;
	esac
}

test_qtools_layouts_are_byte_identical() {
	compared=0
	for sample in "$SAMPLES"/qtrace/*/; do
		grep -E '^expected/v./(profile_trace|read_method)' "$sample/expected/commands.tsv" |
			cut -f 1,3 | sed 's/\tprofile_trace/ profile/; s/\tread_method/ calls/' >commands
		while read -r file command; do
			original_is_right "$file" || continue
			(cd "$sample" && echo "$command --format qtools" | xargs orderfile) >actual
			expect_same_file actual "$sample/$file"
			compared=$((compared + 1))
		done <commands
	done
	expect_equal "$compared" 26
}

test_unmapped_library_is_all_that_version_2_differs_by() {
	sample=$SAMPLES/qtrace/methods
	orderfile profile --format qtools -e libpng.so -r "$sample/root" "$sample/trace-v2" \
		"$sample/vmlinux" >actual
	expect_same_file actual "$sample/expected/v2/profile_trace.txt"
}

test_order_file_for_one_library() {
	sample=$SAMPLES/qtrace/native
	orderfile generate --linker lld -b "$sample/root/system/lib/libshape.so" "$sample/trace-v1" \
		>actual
	awk -F '\t' '$1 != "-" && $5 ~ /libshape/ && $7 != ".plt" { print $7 }' "$sample/truth.tsv" \
		>expected
	expect_same_file actual expected
}

test_recursion_has_its_true_depth() {
	sample=$SAMPLES/qtrace/native
	orderfile tree --format json -i 25 -e :kernel -r "$sample/root" "$sample/trace-v1" \
		"$sample/vmlinux" >tree.json
	expect_json tree.json '[.nodes[] | select(.name == "fib") | [.depth, .calls]] ==
		[[2, 1], [3, 2], [4, 4], [5, 8], [6, 14], [7, 10], [8, 2]]'
}

run_tests "$@"
