#!/bin/sh
# cygprofile's text logs and offset dumps, from a real instrumented program and written by hand.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/readers.sh
. "$ROOT/tests/support/readers.sh"

setup_suite() {
	gcc -fPIE -c "$PROGRAMS/readers/logger.c"
	story_objects gcc gcc -fPIE -finstrument-functions
	story_objects bare clang -fPIE -finstrument-function-entry-bare
	story_objects plain gcc -fPIE
	gcc plain/*.o -o release
	gcc gcc/*.o logger.o -fuse-ld=gold -o app
	gcc bare/*.o logger.o -fuse-ld=lld '-Wl,--defsym=linker_script_start_of_text=ADDR(.text)' \
		-o bare-app
	mkdir logs dumps
	(cd logs && ../app 1 fork)
	(cd dumps && ../bare-app 1 fork)
}

# log FILE 'SECONDS MICROSECONDS PID:THREAD NAME'...: a log of $SUITE/app, loaded at 0x10000000.
log() {
	log_file=$1
	shift
	printf '10000000-10004000 r-xp 00000000 fe:00 12 /gone/my app\nsecs\tmsecs\tpid:threadid\tfunc\n' \
		>"$log_file"
	for record; do
		printf '%s\t0x%x\n' "${record% *}" \
			$((0x10000000 + $(address_of "$SUITE/app" "${record##* }"))) >>"$log_file"
	done
}

# As mergetraces.py leaves them: addresses from the mapping's start, and no path.
merge_as_chromium() {
	start=$(head -qn 1 "$1"/* | sed 's/-.*//; q')
	echo '0-ffffffff r-xp 00000000 xx:00 00000 ./'
	tail -qn +3 "$1"/* | sort -s -k1,1n -k2,2n | while read -r seconds micro thread address; do
		printf '%s\t%s\t%s\t0x%x\n' "$seconds" "$micro" "$thread" $((address - 0x$start))
	done
}

test_every_layout_resolves_from_the_binary_its_listing_and_its_debug_file() {
	for layout in '-fuse-ld=gold' '-fuse-ld=bfd' '-fuse-ld=lld' '-fuse-ld=lld -no-pie' \
		'-fuse-ld=gold -no-pie' '-fuse-ld=bfd -no-pie' '-fuse-ld=lld -Wl,-z,max-page-size=65536'; do
		rm -rf logs
		mkdir logs
		# shellcheck disable=SC2086
		gcc "$SUITE"/gcc/*.o "$SUITE/logger.o" $layout -o app
		(cd logs && ../app 1 fork)
		merge_as_chromium logs >merged.txt
		list_functions logs
		expect_story stdout worker in_child finish
		nm -Sn app >app.nm
		objcopy --only-keep-debug app app.debug
		mv app moved
		for binary in moved app.nm app.debug; do
			for trace in logs merged.txt; do
				list_functions -b "$binary" "$trace"
				expect_story stdout worker in_child finish
			done
		done
	done
}

test_logs_are_one_run_however_they_are_named() {
	events "$SUITE/logs" >directory.events
	expect_equal "$(grep -c ^run directory.events)" 1
	# shellcheck disable=SC2046
	events $(printf '%s\n' "$SUITE"/logs/* | sort -r) >files.events
	expect_same_file files.events directory.events
	cat "$SUITE"/logs/* | events - >pipe.events
	expect_same_file pipe.events directory.events
	cp -r "$SUITE/logs" again
	expect_equal "$(events "$SUITE/logs" again | grep -c ^run)" 2
}

test_grouping_gives_each_process_and_thread_its_functions_together() {
	list_functions --group-by-thread "$SUITE/logs"
	expect_story stdout finish worker in_child
	log cyglog.1 '1 1 7:7 main' '1 5 7:7 setup' '1 9 7:7 finish'
	log cyglog.2 '1 2 8:7 in_child' '1 3 8:7 setup'
	log cyglog.3 '1 4 7:-1230 worker'
	list_functions --group-by-thread -b "$SUITE/app" cyglog.*
	expect_lines stdout main finish worker in_child setup
}

test_thread_filter_keeps_what_another_thread_reached_first() {
	log cyglog.1 '1 1 7:7 main' '1 2 7:7 setup'
	log cyglog.2 '1 3 7:8 worker' '1 4 7:8 setup'
	orderfile merge -b "$SUITE/app" -o all.trace cyglog.*
	list_functions -b "$SUITE/app" --include 8 cyglog.*
	expect_lines stdout worker setup
	list_functions --include 8 all.trace
	expect_lines stdout worker setup
}

test_microseconds_are_numbers_and_ties_go_by_file_name_then_line() {
	log cyglog.b '52 7 1:2 render' '52 100 1:2 worker'
	log cyglog.a '52 7 1:1 setup' '52 7 1:1 main' '52 99 1:1 finish'
	list_functions -b "$SUITE/app" cyglog.b cyglog.a
	expect_lines stdout setup main render finish worker
}

test_time_that_is_a_second_off_changes_no_order() {
	log cyglog.2 '53 3 1:2 worker' '53 15 1:2 in_child'
	log cyglog.1 '52 999980 1:1 main' '52 999990 1:1 setup' '52 7 1:1 parse' '53 20 1:1 finish'
	list_functions -b "$SUITE/app" cyglog.*
	expect_lines stdout main setup worker parse in_child finish
	log cyglog.1 '52 999980 1:1 main' '53 999990 1:1 setup' '53 7 1:1 parse' '53 20 1:1 finish'
	list_functions -b "$SUITE/app" cyglog.*
	expect_lines stdout main setup worker parse in_child finish
	log cyglog.1 '52 10 1:1 main' '40 0 1:1 setup'
	list_functions -b "$SUITE/app" cyglog.1
	expect_lines stdout main setup
}

test_each_log_has_its_own_load_address_and_foreign_records_are_counted() {
	log cyglog.1 '1 1 1:1 main'
	printf '1 2\t1:1\t0x10004000\n1 2\t1:1\t0xfffffff\n' >>cyglog.1
	log first '1 3 2:2 finish'
	sed 's/^10000000-10004000/70000000-70004000/; s/0x1000/0x7000/' first >cyglog.2
	list_functions -b "$SUITE/app" cyglog.*
	expect_lines stdout main finish
	expect_text stderr '2 records of other modules'
}

test_cut_last_line_empty_log_and_markers_do_no_harm() {
	mkdir logs
	log whole '1 1 1:1 main' '1 2 1:1 setup' '1 3 1:1 finish'
	sed '2a START' whole | sed '4a END' | head -c -2 >logs/cyglog.1.1-0
	: >logs/cyglog.1.2-0
	list_functions -b "$SUITE/app" logs
	expect_lines stdout main setup
	expect_text stderr cyglog.1.1-0:7 'cut short'
	expect_no_text stderr skipped
}

test_header_that_a_long_path_cut_keeps_the_first_record() {
	log whole '1 1 1:1 main' '1 2 1:1 setup'
	{ head -n 1 whole && printf 'secs\tms\000' && tail -n 2 whole; } >caption
	{ head -c 50 whole && printf '\000' && tail -n 2 whole; } >path
	for trace in caption path; do
		list_functions -b "$SUITE/app" "$trace"
		expect_lines stdout main setup
	done
}

test_damaged_record_is_refused_with_its_line() {
	log cyglog.1 '1 1 1:1 main' '1 2 1:1 setup'
	sed -i '3s/1:1/1;1/' cyglog.1
	expect_refusal 'cyglog.1:3: expected a cygprofile record' -b "$SUITE/app" cyglog.1
}

test_wrong_or_missing_binary_is_refused() {
	log cyglog.1 '1 1 1:1 main' '1 2 1:1 setup' '1 3 1:1 parse' '1 4 1:1 finish'
	expect_refusal 'not the build that wrote cyglog.1' -b "$SUITE/release" cyglog.1
	expect_refusal '/gone/my app' cyglog.1
	mkdir -p root/gone
	cp "$SUITE/release" 'root/gone/my app'
	expect_refusal 'not the build' --root root cyglog.1
	cp "$SUITE/app" 'root/gone/my app'
	list_functions --root root cyglog.1
	expect_lines stdout main setup parse finish
}

test_release_build_is_matched_by_name_when_the_logged_build_is_there() {
	list_functions -b "$SUITE/release" --format json "$SUITE/logs"
	expect_json stdout "[.functions[] | select(.name == \"finish\").address] ==
		[\"$(printf 0x%x "$(address_of "$SUITE/release" finish)")\"] and (.functions | length == 13)"
}

test_logs_of_a_library_that_is_gone_are_left_out_aloud() {
	log cyglog.1 '1 1 1:1 main'
	printf '5000-6000 r-xp 0 fe:00 3 /gone/libother.so\n1 2 2:2 0x5003\n' >cyglog.2
	expect_status 0 orderfile merge -b "$SUITE/app" -o all.trace cyglog.*
	expect_text stderr 'some logs are left out' cyglog.2
}

test_thumb_bit_is_cleared_only_on_arm() {
	printf 'int first(void) { return 1; }\nint second(void) { return 2; }\n' >code.c
	clang --target=armv7-linux-gnueabi -mthumb -fPIC -shared -nostdlib -fuse-ld=lld code.c -o thumb.so
	for name in even first pad second; do
		printf '.type %s, @function\n%s: ret\n.size %s, 1\n' "$name" "$name" "$name"
	done >odd.s
	gcc -shared -nostdlib odd.s -o odd.so
	for binary in thumb.so odd.so; do
		page=$(($(readelf -lW "$binary" | awk '$1 == "LOAD" && $8 == "E" { print $3 }') & ~4095))
		echo '0-ffffffff r-xp 00000000 xx:00 00000 ./' >merged.txt
		for name in second first; do
			value=$(readelf -sW "$binary" | awk -v name="$name" '$8 == name { print $2; exit }')
			expect_equal $((0x$value % 2)) 1
			printf '1 1 1:1 0x%x\n' $((0x$value - page)) >>merged.txt
		done
		llvm-nm -Sn "$binary" >listing
		for symbols in "$binary" listing; do
			list_functions -b "$symbols" merged.txt
			expect_lines stdout second first
			expect_no_text stderr warning
		done
	done
}

test_dumps_give_first_calls_by_the_time_in_their_names() {
	nm -Sn "$SUITE/bare-app" >listing
	for binary in "$SUITE/bare-app" listing; do
		list_functions -b "$binary" "$SUITE/dumps"
		expect_story stdout worker finish in_child
		expect_no_text stderr warning
	done
}

test_dumps_of_another_build_are_refused() {
	expect_refusal 'with -b' "$SUITE/dumps"
	expect_refusal 'not the build' -b "$SUITE/release" "$SUITE/dumps"
	expect_refusal 'not the build' -b "$SUITE/app" "$SUITE/dumps"
}

# offset N: the Nth line of the main process's dump.
offset() {
	sed -n "$1p" "$SUITE"/dumps/profile-hitmap-[0-9]*
}

test_phases_are_kept_and_an_empty_one_is_no_error() {
	offset 1 >profile-hitmap-7-900.txt_0
	offset 2,3 >profile-hitmap-7-900.txt_1
	offset 3 >profile-hitmap-gpu-process-5-1000.txt_0
	: >profile-hitmap-gpu-process-5-1000.txt_1
	offset 5 >cygprofile-instrumented-code-hitmap-6-1100.txt_0
	events -b "$SUITE/bare-app" ./*hitmap* >actual
	expect_lines actual 'run order,complete none none 1' 'thread 7 0' 'first 0 main' 'phase 1' \
		'first 0 setup' 'first 0 parse' 'phase 0' 'thread 5 0' 'first 0 parse' 'phase 1' \
		'phase 0' 'thread 6 0' 'first 0 render'
}

test_order_file_has_the_start_up_of_all_processes_first() {
	offset 1 >profile-hitmap-7-900.txt_0
	offset 5 >profile-hitmap-7-900.txt_1
	offset 3 >profile-hitmap-renderer-8-1000.txt_0
	expect_status 0 orderfile generate -b "$SUITE/bare-app" --linker lld ./*hitmap*
	expect_lines stdout main parse render
}

test_last_offset_without_a_newline_is_used_only_if_it_is_whole() {
	offset 1,3 | head -c -1 >whole
	list_functions -b "$SUITE/bare-app" whole
	expect_lines stdout main setup parse
	head -c -1 whole >part
	list_functions -b "$SUITE/bare-app" part
	expect_lines stdout main setup
	expect_text stderr 'cut short'
}

test_call_graph_gives_order_edges_and_counts() {
	cat >profile-hitmap-7-900.txt <<-END
		{"total_calls_count":"13","call_graph":[
		{"index":"8","callee_offset":"$(($(offset 3) / 4 * 4))","caller_and_count":[
			{"caller_offset":"$(($(offset 1) + 9))","count":"10"},{"caller_offset":"0","count":"2"}]},
		{"index":"4","callee_offset":"$(($(offset 1) / 4 * 4))","caller_and_count":[
			{"caller_offset":"0","count":"1"}]}]}
	END
	events -b "$SUITE/bare-app" - <profile-hitmap-7-900.txt >actual
	expect_lines actual 'run order,complete,costs,edges none none 1' 'first 0 main' \
		'first 0 parse' 'edge 0 main parse 10' 'cost 0 parse 0 10' 'cost 0 parse 0 2' \
		'cost 0 main 0 1'
	orderfile profile -b "$SUITE/bare-app" --format json profile-hitmap-7-900.txt >profile.json
	expect_json profile.json '[.functions[] | [.name, .calls]] | sort == [["main", 1], ["parse", 12]]'
	expect_status 0 orderfile generate -b "$SUITE/bare-app" --algorithm c3 profile-hitmap-7-900.txt
	expect_lines stdout .text.main '' .text.parse ''
	head -c -9 profile-hitmap-7-900.txt >cut.json
	expect_refusal 'cut short' -b "$SUITE/bare-app" cut.json
}

test_retyped_files_mean_the_same() {
	log cyglog.1 '1 1 1:1 main' '1 2 1:1 setup'
	expect_same_when_retyped cyglog.1 -b "$SUITE/app"
	offset 1,3 >profile-hitmap-7-900.txt_1
	expect_same_when_retyped profile-hitmap-7-900.txt_1 -b "$SUITE/bare-app"
}

test_later_phase_of_one_process_does_not_reorder_the_start_up_of_another() {
	offset 1 >profile-hitmap-7-900.txt_0
	offset 3 >profile-hitmap-7-900.txt_1
	offset 2,3 >profile-hitmap-renderer-8-1000.txt_0
	expect_status 0 orderfile generate -b "$SUITE/bare-app" --linker lld ./*hitmap*
	expect_lines stdout main setup setup_alias parse
}

test_option_that_fits_none_of_the_traces_gets_a_warning() {
	expect_status 0 orderfile merge --group-by-thread "$SUITE/logs" -o merged
	expect_no_text stderr 'no effect'
	for option in --group-by-thread --no-methods; do
		expect_status 0 orderfile functions $option merged
		expect_text stderr "$option has no effect"
	done
}

run_tests "$@"
