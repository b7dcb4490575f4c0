#!/bin/sh
# profile, tree, calls and the filters, on traces whose every figure can be worked out by hand.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# native CONTENT TIME-UNIT COST-UNIT: a native trace of the records on standard input, in which
# these functions have names.
native() {
	awk -v run="run test $*" '
		function put(line) { print line; records++ }
		BEGIN {
			print "orderfile-trace 1 completed"
			put(run " 1")
			put("module 0 /bin/app - -")
			put("module 1 /lib/libz.so - library")
			put("module 2 vmlinux - kernel")
			split("main parse _Z4scanPc _Z4scanPPc inflate crc sys_read", names)
			split("main parse scan scan_all inflate crc sys_read", short)
			split("0 0 0 0 1 1 2", modules)
			for (i = 1; i in names; i++) {
				number[short[i]] = i - 1
				put("symbol " (i - 1) " " modules[i] " function 0x" i "00 16 - - " names[i])
			}
		}
		{
			for (i = 2; i <= NF; i++)
				if ($i in number)
					$i = number[$i]
			put($0)
		}
		END { print "end " records }'
}

setup_suite() {
	native order,complete,calls nanoseconds nanoseconds >calls.trace <<-EOF
		thread 7 7
		enter 100 main
		enter 110 parse
		thread 7 8
		enter 115 inflate
		thread 7 7
		enter 130 inflate
		enter 135 crc
		enter 137 sys_read
		thread 7 8
		exit 140 inflate
		thread 7 7
		exit 167 sys_read
		exit 170 crc
		exit 180 inflate
		enter 181 scan
		exit 190 scan
		exit 200 parse
		enter 200 scan_all
		exit 201 scan_all
		exit 275 main
	EOF
	native stacks none samples >stacks.trace <<-EOF
		stack 0 5 main parse
		stack 0 3 main parse inflate crc
		stack 0 1 main inflate sys_read
		stack 0 1 main parse
	EOF
}

# expect_folded 'OPTIONS' TRACE LINE...
expect_folded() {
	echo "$1" | xargs orderfile tree --format folded "$SUITE/$2.trace" >stacks
	shift 2
	expect_lines stacks "$@"
}

test_profile_has_own_time_calls_shares_and_the_kernel_mark() {
	expect_status 0 orderfile profile "$SUITE/calls.trace"
	expect_lines stdout '7 functions, 200 nanoseconds, 8 calls' '' \
		'nanoseconds  percent  running  calls    module   function' \
		'         84   42.00%   42.00%      1    app      main' \
		'         40   20.00%   62.00%      2    libz.so  inflate' \
		'         31   15.50%   77.50%      1    app      parse' \
		'         30   15.00%   92.50%      1  k vmlinux  sys_read' \
		'          9    4.50%   97.00%      1    app      scan(char*)' \
		'          5    2.50%   99.50%      1    libz.so  crc' \
		'          1    0.50%  100.00%      1    app      scan(char**)'
}

test_profile_json_sums_runs_and_keeps_names_mangled() {
	orderfile profile --format json "$SUITE/calls.trace" "$SUITE/calls.trace" >profile.json
	expect_json profile.json '.total == 400 and .unit == "nanoseconds" and (.functions[4] |
		[.name, .demangled, .module, .self, .calls] ==
		["_Z4scanPc", "scan(char*)", "/bin/app", 18, 2])'
}

test_samples_have_no_calls() {
	expect_status 0 orderfile profile --module app "$SUITE/stacks.trace"
	expect_lines stdout '1 function, 6 samples' '' 'samples  percent  running  calls    function' \
		'      6  100.00%  100.00%      -    parse'
}

test_clock_turns_cycles_into_seconds_and_back() {
	echo 'cost 0 sys_read 3000000 1' | native costs none cycles >cycles.trace
	expect_status 0 orderfile profile --format qtools --mhz 1.5 cycles.trace
	expect_lines stdout 'Total seconds: 2.00, total cycles: 3000000, MHz: 1.5' '' \
		'Elapsed secs Elapsed cyc      %      %    Function' \
		'        2.00     3000000 100.00 100.00  k sys_read'
	expect_status 0 orderfile profile --mhz 1000 cycles.trace
	expect_text stdout '0.003000  3000000'
	expect_status 0 orderfile profile --format qtools --mhz 500 "$SUITE/calls.trace"
	expect_text stdout 'total cycles: 100, MHz: 500'
}

test_tree_has_totals_and_a_threshold() {
	expect_status 0 orderfile tree --threshold 12.5 "$SUITE/calls.trace"
	expect_lines stdout '6 paths (and 2 below the threshold), 200 nanoseconds' '' \
		'percent  total   self  calls    function' \
		' 87.50%    175     84      1    main' \
		' 45.00%     90     31      1      parse' \
		' 25.00%     50     15      1        inflate' \
		' 17.50%     35      5      1          crc' \
		' 15.00%     30     30      1  k         sys_read' \
		' 12.50%     25     25      1    inflate'
}

test_threshold_keeps_a_flame_graph_as_wide() {
	expect_folded '--threshold 35' stacks 'main 1' 'main;parse 9'
}

test_gem5_profile_is_written_and_reads_back_the_same() {
	orderfile tree --format gem5 "$SUITE/stacks.trace" >profile.dat
	expect_lines profile.dat '>>>PC data' 'parse 6' 'crc 3' 'sys_read 1' '>>>function data' \
		'0 top 0 0x1 ' '0x1 main 0 0x2 0x5 ' '0x2 parse 6 0x3 ' '0x3 inflate 0 0x4 ' \
		'0x4 crc 3 ' '0x5 inflate 0 0x6 ' '0x6 sys_read 1 '
	expect_status 0 orderfile tree --format gem5 profile.dat
	expect_same_file stdout profile.dat
}

test_gem5_table_and_tree_stay_apart_and_addresses_are_kept() {
	printf '%s\n' '>>>PC data' 'user 4' '0x4a10 2' 'idle 9' '>>>function data' \
		'0 top 1 0x1 0x2 ' '0x1 user 4 ' '0x2 0x4a10 2 0x3 ' '0x3 never 0 ' >profile.dat
	expect_status 0 orderfile tree --format gem5 profile.dat
	expect_same_file stdout profile.dat
	expect_status 0 orderfile tree --format folded profile.dat
	expect_lines stdout '(no stack) 1' 'user 4' '0x4a10 2'
}

test_calls_with_stacks_survive_lost_and_stray_exits() {
	native calls nanoseconds none >jump.trace <<-EOF
		thread 1 2
		enter 10 main
		enter 20 parse
		exit 25 crc
		enter 30 scan
		exit 40 main
	EOF
	expect_status 0 orderfile calls --stack jump.trace
	expect_lines stdout '10 1:2 enter    0 main' '    0: 10 main' \
		'20 1:2 enter    1 parse' '    0: 10 main' '    1: 20 parse' \
		'25 1:2 exit     - crc' '    0: 10 main' '    1: 20 parse' \
		'30 1:2 enter    2 scan(char*)' '    0: 10 main' '    1: 20 parse' \
		'    2: 30 scan(char*)' \
		'40 1:2 unwind   2 scan(char*)' '    0: 10 main' '    1: 20 parse' \
		'40 1:2 unwind   1 parse' '    0: 10 main' '40 1:2 exit     0 main'
	orderfile calls --stack --format json -e main jump.trace >calls.json
	expect_json calls.json '[.calls[] | [.kind, .name, .depth, .stack]][1:] == [
		["exit", "crc", null, ["parse"]], ["enter", "_Z4scanPc", 1, ["parse", "_Z4scanPc"]],
		["exit", "_Z4scanPc", 1, ["parse"]], ["exit", "parse", 0, []]]'
}

test_depth_and_threads_have_no_limit() {
	{
		seq 100000 | sed 's/.*/enter & parse/'
		seq 100001 200000 | sed 's/.*/exit & crc/'
		echo 'exit 200001 parse'
		seq 40000 | sed 's/.*/thread 1 &\nenter 300000 main\nexit 300001 main/'
	} | native calls nanoseconds none >deep.trace
	expect_status 0 orderfile tree deep.trace
	expect_text stdout '100001 paths, 240000 nanoseconds' '[99999] parse' '40000   40000  40000    main'
}

test_dropped_function_takes_its_time_with_it() {
	expect_folded '-e :libs -e "scan*"' calls 'main 84' 'main;parse 31' 'main;parse;sys_read 30'
	expect_folded '-e :libs' stacks 'main;parse 6' 'main;sys_read 1'
	orderfile merge -e :libs -o part.trace "$SUITE/calls.trace"
	orderfile profile --format json part.trace >profile.json
	expect_json profile.json '.total == 155 and [.functions[].calls] == [1, 1, 1, 1, 1]'
}

test_lump_is_one_frame_however_deep() {
	expect_folded '-l :libs -i :libs -i :kernel' calls ':libs 45' ':libs;sys_read 30'
	expect_folded '-l "lib*.so"' stacks 'main;parse 6' 'main;parse;lib*.so 3' \
		'main;lib*.so;sys_read 1'
	expect_folded '-l 7' calls 'thread 7 175' 'inflate 25'
}

test_number_is_a_thread_and_with_a_colon_a_process() {
	expect_folded '-i 8' calls 'inflate 25'
	expect_folded '-i 7: -e 7' calls 'inflate 25'
	expect_folded '-i 7 -i inflate' calls 'inflate 15'
}

test_name_is_mangled_demangled_or_a_pattern() {
	expect_folded '-i "scan(char*)"' calls 'scan(char*) 9'
	expect_folded '-i _Z4scanPPc' calls 'scan(char**) 1'
	expect_folded '-m -i "scan(*)"' calls '_Z4scanPc 9' '_Z4scanPPc 1'
	expect_folded '-i "/lib/*" -e crc' calls 'inflate 40'
}

test_include_voids_exclude_in_the_qtools_layout() {
	expect_status 0 orderfile profile --format qtools -i :libs -e crc "$SUITE/calls.trace"
	expect_text stdout crc
}

test_filters_work_on_first_calls_in_any_command() {
	printf 'first 0 %s\n' main inflate parse crc | native order,complete none none >first.trace
	expect_status 0 orderfile functions -l :libs first.trace
	expect_lines stdout main :libs parse
	expect_status 0 orderfile generate --linker lld -l :libs -e 'ma?n' first.trace
	expect_lines stdout parse
}

test_word_that_matches_nothing_is_pointed_out() {
	expect_status 0 orderfile profile -i app -e 99 "$SUITE/calls.trace"
	expect_text stderr '--include app: matches no function' '--exclude 99: matches no thread' \
		'leave nothing'
	expect_status 2 orderfile profile -e :user "$SUITE/calls.trace"
	expect_text stderr :user ':kernel and :libs'
	expect_status 2 orderfile tree --module nothing "$SUITE/calls.trace"
	expect_text stderr 'nothing ran in nothing'
}

test_trace_that_lacks_what_is_needed_says_how_to_record_it() {
	echo 'first 0 main' | native order,complete none none >first.trace
	for command in profile tree calls; do
		expect_status 2 orderfile "$command" --format json first.trace
		expect_text stderr first.trace 'only first calls' ORDERFILE_LOG_MODE=full
		expect_empty stdout
		expect_status 0 orderfile "$command" first.trace "$SUITE/calls.trace"
		expect_text stderr 'first.trace: left out 1 run'
	done
	expect_status 2 orderfile calls "$SUITE/stacks.trace"
	expect_text stderr 'no entries and exits'
}

test_units_that_do_not_add_up_are_refused() {
	expect_status 2 orderfile profile "$SUITE/calls.trace" "$SUITE/stacks.trace"
	expect_text stderr 'calls.trace counts nanoseconds' 'stacks.trace counts samples'
}

test_control_characters_never_reach_the_terminal() {
	sed 's/ parse$/ par\\x1b[2J\\x0ase/' "$SUITE/calls.trace" >odd.trace
	for command in profile 'profile --format qtools' tree 'tree --format folded' \
		'tree --format gem5' 'calls --stack'; do
		# shellcheck disable=SC2086 # the command is several words
		expect_status 0 orderfile $command odd.trace
		expect_text stdout 'par\x1b[2J\x0ase'
	done
}

test_program_under_the_runtime_with_threads_longjmp_and_exceptions() {
	c++ -O1 -finstrument-functions -pthread -o app "$PROGRAMS/qtrace/unwinding.cpp" \
		"$BUILD/lib/liborderfile-rt.a"
	ORDERFILE_LOG_MODE=full ./app
	orderfile merge -o all.trace orderfile-logs
	for trace in orderfile-logs all.trace; do
		orderfile tree --format json "$trace" | jq -r '.nodes as $nodes | $nodes[] |
			"\(if .parent then $nodes[.parent].name else "-" end) \(.name) \(.calls)"' |
			sort >edges
		expect_lines edges '- main 1' '- worker 3' 'catcher thrower 2' 'jumper leaper 1' \
			'main catcher 2' 'main jumper 1' 'main leaf 1' 'worker leaf 30'
		orderfile profile --format json "$trace" >profile.json
		orderfile tree --format folded "$trace" | awk '{ sum += $NF } END { print sum }' >sum
		expect_json profile.json ".total == $(cat sum) and
			(.functions[] | select(.name == \"leaf\").calls == 31)"
	done
}

run_tests "$@"
