#!/bin/sh
# Reading the runtime's logs: the stored file of each released version, damage, and other builds.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/runtime.sh
. "$ROOT/tests/support/runtime.sh"

# main() calls step() twice, ends the phase and calls finish(). The blocks are: header, module,
# the records of phase 0, those of phase 1.
LOG=$ROOT/tests/data/format-1.oflog

setup_suite() {
	instrument gcc traced basic.c "$ARCHIVE"
	gcc -O1 -I"$ROOT/include" -pthread -o release "$PROGRAMS/runtime/basic.c" "$ARCHIVE"
}

# changed OFFSET BYTES: a copy of the stored log, as changed.oflog.
changed() {
	cp "$LOG" changed.oflog
	printf %b "$2" | dd of=changed.oflog bs=1 seek="$1" conv=notrunc status=none
}

record_here() {
	cp "$SUITE/traced" app
	./app
}

test_version_1_keeps_its_addresses_without_the_binary() {
	expect_status 0 orderfile functions "$LOG"
	expect_lines stdout 0x11cf 0x1169 0x119c
	expect_text stderr /tmp/example/app f4507118eb561f1864b92ea74ca6ab25430768f1 'with -b'
}

test_version_1_with_an_nm_listing() {
	printf '%016x %016x %s\n' 0x1169 0x33 't step' 0x119c 0x33 't finish' 0x11cf 0x56 'T main' >app.nm
	expect_status 0 orderfile functions -b app.nm "$LOG"
	expect_lines stdout main step finish
	mv app.nm other.nm
	expect_status 2 orderfile functions -b other.nm "$LOG"
	expect_status 0 orderfile functions -b other.nm --module app "$LOG"
	expect_lines stdout main step finish
}

test_log_from_a_pipe() {
	record_here
	cat orderfile-logs/* | orderfile functions - >list
	expect_lines list main branch leaf worker in_thread in_child after_start_up
}

test_cut_log_is_refused() {
	for length in 15 40 4096 9000 16383; do
		head -c "$length" "$LOG" >cut.oflog
		expect_status 2 orderfile functions cut.oflog
		expect_text stderr cut.oflog 'cut short'
	done
}

test_damaged_log_is_refused() {
	for change in '14 \r' '36 \0' '4096 \07' '4156 \0101' '8216 \0377'; do
		changed "${change% *}" "${change#* }"
		expect_status 2 orderfile functions changed.oflog
		expect_text stderr changed.oflog damaged
	done
}

test_newer_version_asks_for_a_newer_tool() {
	changed 16 '\02'
	expect_status 2 orderfile functions changed.oflog
	expect_text stderr 'format version 2' newer
}

test_what_a_killed_writer_left_unfinished_is_skipped() {
	changed 12288 '\0'
	expect_status 0 orderfile functions changed.oflog
	expect_lines stdout 0x11cf 0x1169
	changed 8232 '\0\0\0\0\0\0\0\0'
	expect_status 0 orderfile functions changed.oflog
	expect_lines stdout 0x1169 0x119c 0x11cf
}

test_release_build_is_matched_by_name() {
	record_here
	expect_status 0 orderfile functions -b "$SUITE/release" --format json orderfile-logs
	expect_text stderr 'matched by name'
	address=$(nm "$SUITE/release" | sed -n 's/^0*\(.*\) t in_child$/0x\1/p')
	expect_json stdout "[.functions[].name] == [\"main\", \"branch\", \"leaf\", \"worker\",
		\"in_thread\", \"in_child\", \"after_start_up\"] and .functions[5].address == \"$address\""
}

test_addresses_that_were_merged_without_the_binary_are_named_later() {
	cp "$SUITE/traced" app
	full ./app
	orderfile tree orderfile-logs >expected
	rm app
	orderfile merge -o merged.trace orderfile-logs
	orderfile tree -b "$SUITE/traced" merged.trace >actual
	expect_same_file actual expected
}

test_rebuilt_file_is_never_looked_up_by_address() {
	record_here
	cp "$SUITE/release" app
	expect_status 2 orderfile generate orderfile-logs
	expect_text stderr 'not the build that was recorded'
	expect_status 2 orderfile generate -b app orderfile-logs
	expect_status 0 orderfile functions -b "$SUITE/traced" orderfile-logs
	expect_lines stdout main branch leaf worker in_thread in_child after_start_up
}

test_rebuilt_file_without_a_build_id_is_noticed() {
	instrument gcc app basic.c -Wl,--build-id=none "$ARCHIVE"
	./app
	instrument gcc app basic.c -O0 -Wl,--build-id=none "$ARCHIVE"
	expect_status 2 orderfile generate orderfile-logs
	expect_text stderr 'not the build that was recorded'
}

test_binary_under_a_root() {
	record_here
	mkdir -p "root$PWD"
	mv app "root$PWD"
	expect_status 0 orderfile functions --root root orderfile-logs
	expect_lines stdout main branch leaf worker in_thread in_child after_start_up
}

test_logs_of_a_directory_are_one_run_in_order_of_time() {
	instrument gcc scenes scenes.c "$ARCHIVE"
	./scenes new-image
	mv orderfile-logs/* orderfile-logs/z
	./scenes _exit
	expect_functions main new_image before
	expect_status 0 orderfile functions orderfile-logs/*
	expect_lines stdout main new_image before
}

test_more_logs_than_descriptors() {
	cp "$SUITE/traced" app
	for _ in $(seq 40); do ./app; done
	expect_status 0 prlimit --nofile=20 orderfile functions orderfile-logs
	expect_lines stdout main branch leaf worker in_thread in_child after_start_up
}

run_tests "$@"
