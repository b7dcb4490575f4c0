#!/bin/sh
# record --data: the pages are exact, and the program cannot tell.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

LAYOUTS='-fuse-ld=gold -fuse-ld=lld -static -no-pie'

setup_suite() {
	gcc -O2 -pthread -o touch "$PROGRAMS/data/touch.c"
	gcc -O2 -pthread -c -o touch.o "$PROGRAMS/data/touch.c"
	for flag in $LAYOUTS; do
		gcc -pthread "$flag" -o "touch$flag" touch.o 2>/dev/null
	done
	gcc -O2 -shared -fPIC -DLIBRARY -o libtouch.so "$PROGRAMS/data/touch.c"
	gcc -O2 -shared -fPIC -DLIBRARY -fuse-ld=gold -o libgold.so "$PROGRAMS/data/touch.c"
	for file in touch touch-* lib*.so; do
		nm "$file" | awk '$3 == "table" { print $1 }' >"$file.table"
	done
}

# expect_pages FILE 'NUMBER...': the pages of that file's table which the trace has.
expect_pages() {
	table=$((0x$(cat "$1.table")))
	size=$(awk '$1 == "KernelPageSize:" { print $2 * 1024; exit }' /proc/self/smaps)
	module=$(awk -v path="$1" '$1 == "module" && $3 == path { print $2 }' trace)
	pages=$(awk -v module="$module" '$1 == "data" && $2 == module { print $3, $4 }' trace |
		while read -r address bytes; do
			echo $(((address - table) / size)) $((bytes / size))
		done | awk -v end=$((64 * 65536 / size)) '
			{ for (page = $1; page < $1 + $2; page++) if (page >= 0 && page < end) print page }' |
		sort -n | xargs)
	expect_equal "$pages" "$2"
}

# expect_both_ways STATUS 'NUMBER...' WORD...: with a userfaultfd, and where the kernel has none.
expect_both_ways() {
	status=$1 wanted=$2
	shift 2
	expect_status "$status" record --data "$SUITE/touch" "$@"
	expect_pages "$SUITE/touch" "$wanted"
	expect_no_text stderr warning
	expect_status "$status" on_old_kernel --data "$SUITE/touch" "$@"
	expect_pages "$SUITE/touch" "$wanted"
	expect_no_text stderr warning
}

on_old_kernel() {
	timeout 120 "$SUITE/touch" old-kernel exec orderfile record -o trace "$@"
}

test_only_the_touched_pages_are_recorded() {
	expect_both_ways 0 '3 4 9 40' 3 40 9 4 3
	expect_text trace 'orderfile-trace 2 completed' 'watched 0 data'
}

test_every_layout_of_segments() {
	for flag in $LAYOUTS; do
		record --data "$SUITE/touch$flag" 1 17
		expect_pages "$SUITE/touch$flag" '1 17'
	done
	on_old_kernel --data "$SUITE/touch-fuse-ld=gold" 1 17
	expect_pages "$SUITE/touch-fuse-ld=gold" '1 17'
}

test_system_calls_threads_and_mprotect() {
	expect_both_ways 0 '5 11 20' send 5 thread 11 change 20 fork show 20
	expect_lines stdout 7
}

test_children_and_programs_that_follow() {
	expect_both_ways 0 '2 8 13 30' 2 fork 8 exec "$SUITE/touch" 13 fork 30 exec true
}

test_killed_program() {
	expect_both_ways 137 '6 50' 6 50 kill
}

test_library_that_is_closed_and_opened_again() {
	for library in "$SUITE/libtouch.so" "$SUITE/libgold.so"; do
		for way in record on_old_kernel; do
			"$way" --data --module "$library" "$SUITE/touch" 1 library "$library" 7 \
				library "$library" 33
			expect_pages "$library" '7 33'
			expect_pages "$SUITE/touch" 1
		done
	done
}

# Before Linux 6.7 the mappings are split, which the manual says.
test_program_sees_the_same_mappings_and_descriptors() {
	record "$SUITE/touch" fork describe >plain
	record --data "$SUITE/touch" fork describe >watched
	if [ "$(printf '6.7\n%s\n' "$(uname -r)" | sort -V | head -n 1)" = 6.7 ] &&
		grep -q '^Seccomp:.0' /proc/self/status; then
		expect_same_file watched plain
	fi
	expect_equal "$(cut -d ' ' -f 2 watched)" "$(cut -d ' ' -f 2 plain)"
}

test_sandbox_that_kills_for_unknown_calls() {
	expect_status 0 record --data "$SUITE/touch" sandbox fork show 0
	expect_lines stdout 1
}

test_as_ordinary_user() {
	record_as_ordinary_user --data "$SUITE/touch" 3 fork 21
	expect_pages "$SUITE/touch" '3 21'
}

test_duration_ends_the_watch() {
	start_timed_server --duration waiting --data "$SUITE/touch" 4 wait 12
	await test -s trace
	expect_server_status 0
	expect_pages "$SUITE/touch" 4
}

test_functions_are_those_of_a_plain_recording() {
	record "$SUITE/touch" thread 1 send 2
	orderfile functions trace >plain
	record --data "$SUITE/touch" thread 1 send 2
	orderfile functions trace >watched
	expect_same_file watched plain
}

run_tests "$@"
