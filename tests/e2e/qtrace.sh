#!/bin/sh
# Reading the Android emulator's traces: time, processes, mappings, methods, damage and limits.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/qtrace.sh
. "$ROOT/tests/support/qtrace.sh"
# shellcheck source=../support/faults.sh
. "$ROOT/tests/support/faults.sh"

setup_suite() {
	build_trace_writer .
	qtrace_system
}

# costs OPTION...: "NAME SELF" for each function of ./trace, into the file costs.
costs() {
	on_trace profile --format json "$@"
	jq -r '.functions[] | select(.self > 0) | "\(.name) \(.self)"' stdout >costs
}

test_interleaved_repeats_equal_the_same_runs_written_out() {
	for form in repeat unroll; do
		rm -rf trace
		app_trace 1 <<-EOF
			run main 3 nop
			$form 9000
			run main+4 2 bl
			run parse 7 ret
			run main+8 1 b
			end
			$form 3
			run main+4 2 bl
			run step 70000 ret
			run main+8 1 b
			end
		EOF
		costs
		expect_lines costs 'step 210000' 'parse 63000' 'main 27012'
		on_trace calls -o "$form.calls"
	done
	expect_same_file repeat.calls unroll.calls
}

test_times_of_every_width_are_read() {
	app_trace 1 <<-EOF
		run main 200 b
		run parse 3000000 b
		run step 20000000000 b
		run finish 1000000000000 b
		run main 90000000000000 b
	EOF
	costs
	expect_lines costs 'main 90000000000200' 'finish 1000000000000' 'step 20000000000' \
		'parse 3000000'
}

two_processes() {
	app_trace 1 "$@" <<-EOF
		run main 1 b
		fork 2 2
		clone 1 3
		switch 2
		run main 2 b
		exec /bin/other
		mmap 0x8000 0x9000 0 /bin/other
		run main 4 b
		switch 3
		mmap 0x40000000 0x40004000 0 /lib/libz.so
		switch 1
		run inflate 8 b
		run schedule 16 b
		switch 2
		run inflate 32 b
	EOF
}

test_each_process_has_its_own_mappings_and_threads_share_them() {
	two_processes
	costs
	expect_lines costs '0x40001000 32' 'schedule 16' 'inflate 8' 'other_main 4' 'main 3'
	expect_json stdout '[.functions[] | [.module, .kernel]] == [["(unmapped)", false],
		["'"$SUITE"'/vmlinux", true], ["/lib/libz.so", false], ["/bin/other", false],
		["/bin/app", false]]'
}

test_filters_know_threads_processes_kernel_and_libraries() {
	two_processes
	costs -i 2
	expect_lines costs '0x40001000 32' 'other_main 4' 'main 2'
	costs -i 1: -e :kernel
	expect_lines costs 'inflate 8' 'main 1'
	costs -e 2 -l :kernel -l :libs
	expect_lines costs ':kernel 16' ':libs 8' 'main 1'
}

test_raw_trace_reads_as_a_finished_one() {
	two_processes
	on_trace tree -o finished
	rm -r trace
	two_processes raw
	on_trace tree -o raw
	expect_same_file raw finished
}

test_merged_trace_gives_the_same_reports_without_its_files() {
	two_processes
	on_trace merge -o all.trace
	for command in profile tree calls; do
		on_trace "$command" --format json -l :libs -e 3 -o expected
		expect_status 0 orderfile "$command" --format json -l :libs -e 3 all.trace
		expect_same_file stdout expected
	done
}

test_merged_trace_finds_its_kernel_outside_the_root() {
	two_processes
	on_trace merge -o all.trace
	on_trace coverage -o expected
	expect_text expected vmlinux
	expect_status 0 orderfile coverage -r "$SUITE/root" all.trace
	expect_same_file stdout expected
}

test_unmapped_library_keeps_its_time_and_gives_way_to_the_next() {
	app_trace 1 <<-EOF
		mmap 0x40000000 0x40004000 0 /lib/libz.so
		run inflate 1 b
		mmap 0x40001000 0x40001100 0x1000 /lib/libdvm.so
		run inflate 2 b
		run deflate 4 b
		munmap 0x40001000 0x40001100
		run inflate 8 b
		run deflate 16 b
	EOF
	costs
	expect_lines costs 'deflate 20' '0x40001000 8' 'interpret 2' 'inflate 1'
}

test_missing_file_is_addresses_and_a_warning_and_not_its_neighbour() {
	app_trace 1 <<-EOF
		mmap 0x50000000 0x50004000 0 /lib/lost.so
		mmap 0x60000000 0x60004000 0 /lib/idle.so
		run main 1 b
		run 0x50000120 2 b
		run schedule 4 b
	EOF
	expect_status 0 orderfile profile --format qtools -r "$SUITE/root" trace no-kernel
	expect_lines stdout 'Total seconds: 0.00, total cycles: 7, MHz: 200' '' \
		'Elapsed secs Elapsed cyc      %      %    Function' \
		'        0.00           4  57.14  57.14  k 0xc0008200' \
		'        0.00           2  28.57  85.71    0x120' \
		'        0.00           1  14.29 100.00    main'
	expect_text stderr /lib/lost.so --root no-kernel --kernel
	expect_no_text stderr idle.so
}

test_order_file_for_one_module_needs_only_its_binary() {
	app_trace 1 <<-EOF
		mmap 0x40000000 0x40004000 0 /lib/libz.so
		run deflate 1 b
		run main 1 b
		run inflate 1 b
	EOF
	expect_status 0 orderfile generate --linker lld -b "$SUITE/root/lib/libz.so" trace
	expect_lines stdout deflate inflate
	nm -S "$SUITE/root/lib/libz.so" >symbols.txt
	expect_status 0 orderfile generate --linker lld -b symbols.txt --module libz.so trace
	expect_lines stdout deflate inflate
	costs -b "$SUITE/root/bin/app"
	expect_lines costs 'main 1'
}

# method_trace VERSION: a method calls a helper of the interpreter, a library and another method.
method_trace() {
	app_trace "$1" <<-EOF
		mmap 0x40000000 0x40004000 0 /lib/libz.so
		mmap 0x42000000 0x42004000 0 /lib/libdvm.so
		mmap 0xa8000000 0xa8001000 0 /data/dalvik-cache/app@Mail.apk@classes.dex
		method 1 0xa8000500 1
		run interpret 9 nop
		method 0 0xa8000100 1
		run interpret+4 20 bl
		run dvm_helper 40 ret
		run interpret+8 80 bl
		run inflate 160 ret
		run interpret+12 319 nop
		method 0 0xa8000200 1
		run interpret+16 639 nop
		method 2 0xa8000200 1
		method 1 0xa8000100 1
		run interpret+20 1280 nop
	EOF
	cat >trace/qtrace.dexlist <<-'EOF'
		#out/product/system/app/Mail.apk
		0x00000100 8 Wrong file ()V Wrong.java 1
		#out/product/app/Mail.apk
		0x00000100 8 org/Mail send ([Ljava/lang/String;)V Mail.java 10
		0x00000200 8 org/Mail$1 run ()V Mail.java 20
	EOF
}

SEND='org/Mail.send([Ljava/lang/String;)V'
# shellcheck disable=SC2016 # the dollar is part of the name
RUN='org/Mail$1.run()V'

test_version_1_charges_a_method_for_the_interpreter_only() {
	method_trace 1
	costs
	expect_lines costs 'interpret 1290' "$RUN 641" "$SEND 460" 'inflate 160'
	costs -i "$SEND"
	expect_lines costs "$SEND 460"
	costs --no-methods
	expect_lines costs 'interpret 2351' 'inflate 160' 'dvm_helper 40'
	on_trace functions
	expect_lines stdout interpret "$SEND" dvm_helper inflate "$RUN"
	on_trace tree --format folded
	send='interpret;org/Mail.send([Ljava/lang/String:)V'
	expect_lines stdout 'interpret 1290' "$send 460" "$send;$RUN 641" "$send;inflate 160"
}

test_version_2_charges_a_method_for_everything_under_it() {
	method_trace 2
	costs
	expect_lines costs 'interpret 1290' "$RUN 641" "$SEND 620"
}

test_method_records_in_the_layout_of_read_method() {
	method_trace 1
	on_trace calls --format qtools
	expect_lines stdout '1 p 1 0xa8000500 1' \
		"11 p 1 0xa8000100 0 $SEND" "  0: 11 0xa8000100 $SEND" \
		"631 p 1 0xa8000200 0 $RUN" "  0: 11 0xa8000100 $SEND" "  1: 631 0xa8000200 $RUN" \
		"1271 p 1 0xa8000200 2 $SEND" "  0: 11 0xa8000100 $SEND" '1272 p 1 0xa8000100 1'
	on_trace merge -o all.trace
	expect_status 2 orderfile calls --format qtools all.trace
	expect_text stderr all.trace 'name the directory'
}

test_native_method_hides_the_interpreted_one() {
	app_trace 2 <<-EOF
		mmap 0x41000000 0x41001000 0 /cache/app@A.apk@classes.dex
		method 0 0x41000010 1
		run main 4 nop
		method 4 0x8355 1
		run parse 7 nop
		method 6 0x9999 1
	EOF
	printf '#out/app/A.apk\n0x10 8 A f ()V A.java 1\n' >trace/qtrace.dexlist
	costs
	expect_lines costs 'parse 8' 'A.f()V 5'
	on_trace calls --format qtools
	expect_lines stdout '1 p 1 0x41000010 0 A.f()V' '   0: 1 0x41000010 A.f()V' \
		'6 p 1 0x8355 4' '   0: 1 0x41000010 A.f()V' ' n 1: 6 0x8355 ' \
		'14 p 1 0x9999 6 A.f()V' '   0: 1 0x41000010 A.f()V'
}

test_dexlist_as_an_editor_saves_it() {
	method_trace 1
	on_trace profile -o expected
	{
		printf '\357\273\277'
		sed 's/ /\t /; s/$/ \r\n/' trace/qtrace.dexlist
	} >saved
	mv saved trace/qtrace.dexlist
	on_trace profile
	expect_same_file stdout expected
	echo '0x300 eight' >>trace/qtrace.dexlist
	expect_status 2 orderfile profile trace
	expect_text stderr qtrace.dexlist:11 'make the list again'
}

test_methods_without_a_dexlist_are_addresses() {
	method_trace 1
	rm trace/qtrace.dexlist
	on_trace tree --format folded
	expect_text stdout 'interpret;0x100;dvm_helper 40'
	expect_text stderr /app/Mail.apk qtrace.dexlist
}

test_finished_trace_that_is_cut_is_refused() {
	method_trace 1
	mv trace whole
	for file in static bb pid exc method; do
		size=$(wc -c <"whole/qtrace.$file")
		for length in 1 $((size / 2)) $((size - 1)); do
			rm -rf trace
			cp -r whole trace
			truncate -s "$length" "trace/qtrace.$file"
			expect_status 2 orderfile profile trace
			expect_text stderr "trace/qtrace.$file" 'cut short' 'record the trace again'
		done
	done
	rm trace/qtrace.pid
	expect_status 2 orderfile profile trace
	expect_text stderr trace/qtrace.pid missing
}

test_raw_trace_that_is_cut_is_read_as_far_as_it_is_whole() {
	app_trace 1 raw <<-EOF
		run main 1 b
		repeat 50
		run parse 2 b
		run step 4 b
		run finish 8 b
		end
	EOF
	truncate -s -4 trace/qtrace.bb
	costs
	expect_lines costs 'step 4' 'parse 2' 'main 1'
	expect_text stderr qtrace.bb partial
}

test_damage_is_named() {
	echo 'run main 1 b' | app_trace 1
	# An integer that is never written, an unknown block, a period of 0, two blocks in one cycle.
	for bytes in '\001\375\000' '\011\001\000' '\001\001\001\000' '\001\001\001\001\000\001\000'; do
		# shellcheck disable=SC2059 # the bytes are escapes
		printf "$bytes\\000\\000\\000" >trace/qtrace.bb
		expect_status 2 orderfile profile trace
		expect_text stderr trace/qtrace.bb damaged
	done
	printf '\003' | dd of=trace/qtrace.static bs=1 seek=16 conv=notrunc status=none
	expect_status 2 orderfile profile trace
	expect_text stderr 'version 3'
}

test_repeats_past_the_limit_are_refused_before_any_is_expanded() {
	printf 'repeat 400000000\nrun main 1 b\nend\n%.0s' 1 2 3 | app_trace 1
	expect_status 2 orderfile calls trace
	expect_text stderr trace/qtrace.bb limit
	expect_empty stdout
}

test_more_threads_and_repeats_than_the_emulators_tools_allow() {
	{
		seq 40000 42999 | sed 's/.*/clone 1 &\nswitch &\nrun parse 1 b/'
		echo 'repeat 3'
		seq 2000 | sed 's/.*/run step 1 & b/'
		echo end
	} | app_trace 1
	costs
	expect_lines costs 'step 6000' 'parse 3000'
}

test_any_allocation_may_fail() {
	method_trace 1
	expect_survival tree --format gem5 -l :kernel -e inflate -r "$SUITE/root" trace
}

run_tests "$@"
