#!/bin/sh
# The formats of other tools, written by hand for their corners and their damage.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/readers.sh
. "$ROOT/tests/support/readers.sh"

setup_suite() {
	story_objects plain gcc
	gcc plain/*.o -o app
}

SEEDS=$ROOT/tests/fuzz/seeds

test_gem5_gives_its_table_and_its_tree() {
	events "$SEEDS/gem5/profile.cpu.dat" >actual
	expect_lines actual 'run costs,stacks none samples 1' 'cost 0 user 9 0' 'cost 0 0x3 1 0' \
		'cost 0 copy_page 12 0' 'cost 0 vfs::read(int,\x20char*) 2 0' 'stack 0 1' \
		'stack 0 9 user' 'stack 0 2 vfs::read(int,\x20char*)' \
		'stack 0 7 vfs::read(int,\x20char*) copy_page' 'stack 0 0 vfs::read(int,\x20char*) top' \
		'stack 0 5 unknown copy_page'
	expect_status 0 orderfile generate "$SEEDS/gem5/profile.cpu.dat"
	expect_no_text stdout user unknown 0x3
}

test_gem5_older_table_and_last_of_several_dumps() {
	printf 'idle 4\n' >m5prof.cpu0
	events m5prof.cpu0 >actual
	expect_lines actual 'run costs none samples 1' 'cost 0 idle 4 0'
	printf '>>>PC data\na 1\n>>>function data\n0 top 0 0x1\n0x1 a 1\n>>>other\n? ?\n' >two
	printf '>>>PC data\nb 2\n>>>function data\n0x0 top 0 0x1\n0x1 b 2\n' >>two
	events two >actual
	expect_lines actual 'run costs,stacks none samples 1' 'cost 0 b 2 0' 'stack 0 2 b'
	expect_text stderr 'several dumps'
}

gem5_tree() {
	printf '%s\n' '>>>function data' "$@" >tree.dat
}

test_gem5_tree_that_is_none_is_refused_and_a_cut_one_is_read() {
	gem5_tree '0 top 0 0x1' '0x1 a 1' '0x1 b 1'
	expect_refusal 'tree.dat:4: this id is used twice' tree.dat
	gem5_tree '0 top 0 0x1 0x2' '0x1 a 1 0x2' '0x2 b 1'
	expect_refusal 'two parents' tree.dat
	gem5_tree '0 top 0' '0x1 a 1 0x2' '0x2 b 1 0x1'
	expect_refusal cycle tree.dat
	gem5_tree '0x1 a 1'
	expect_refusal 'no root' tree.dat
	gem5_tree '0 top 0 0x1 0x3' '0x1 a 0 0x2'
	list_functions tree.dat
	expect_lines stdout a
	expect_text stderr 'cut short'
	head -n 3 "$SEEDS/gem5/profile.cpu.dat" >table.dat
	list_functions table.dat
	expect_text stderr 'cut short'
}

# gem5_chain DEPTH SAMPLES: each node has that many samples.
gem5_chain() {
	awk -v depth="$1" -v samples="$2" 'BEGIN { print ">>>function data\n0 top 0 0x1"
		for (i = 1; i < depth; i++) printf "0x%x f %d 0x%x\n", i, samples, i + 1
		printf "0x%x leaf 1\n", depth }' >chain.dat
}

test_gem5_depth_needs_no_stack_and_has_a_limit() {
	gem5_chain 200000 0
	list_functions chain.dat
	expect_lines stdout f leaf
	gem5_chain 50000 1
	expect_refusal 'limit of 1000000000 frames' chain.dat
}

test_temporal_traces_are_runs_with_weights_and_statics_keep_their_file() {
	events "$SEEDS/temporal/two.proftext" >actual
	expect_lines actual 'run order,complete none none 3' 'first 0 main' 'first 0 step' \
		'run order,complete none none 1' 'first 0 main' 'first 0 finish' 'first 0 step'
	list_functions -b "$SUITE/app" --format json "$SEEDS/temporal/two.proftext"
	expect_json stdout '[.functions[].name] == ["main", "step", "finish", "step"] and
		.functions[1].size > .functions[3].size'
}

test_temporal_says_what_llvm_left_out() {
	{
		printf ':ir\n:temporal_prof_traces\n1\n500\n1\n'
		seq -s, -f 'f%.0f' 10000
	} >capped.proftext
	expect_equal "$(events capped.proftext | sed -n 1p)" 'run order none none 1'
	expect_text stderr max-trace-length '1 of 500' reservoir-size
	head -c 200 capped.proftext >cut.proftext
	expect_refusal 'cut short' cut.proftext
	printf ':ir\nmain\n1\n1\n1\n' >counts.proftext
	expect_refusal -pgo-temporal-instrumentation counts.proftext
}

test_callgrind_call_costs_are_not_self_costs() {
	events "$SEEDS/callgrind/small.out" >actual
	expect_lines actual 'run order,complete,costs,edges none instructions 1' 'cost 0 main 7 0' \
		'cost 0 walk 50 5' 'cost 0 copy 30 4' 'edge 0 walk walk 3' 'edge 0 walk copy 4' \
		'edge 0 main walk 2'
	sed 's/^cfn=(4)$/cfn=(5)/' "$SEEDS/callgrind/small.out" >damaged.out
	expect_refusal 'has not been given a name' damaged.out
}

test_perf_corners() {
	events "$SEEDS/perf/chains.txt" >actual
	expect_lines actual 'run stacks nanoseconds samples 1' 'thread 40 41' \
		'stack 5000001000 1 0x2a30 main do_fault' 'stack 5000002000 1 main copy memcpy@plt' \
		'stack 5000003000 0 std::function<void\x20(int)>::operator()'
	expect_text stderr 'only samples of cycles'
	expect_text events.trace '/opt/my\x20app\x20(1)/app 0a0b -' '[kernel.kallsyms] - kernel' \
		'libc.so.6 - library'
}

test_perf_return_address_at_the_next_function_belongs_to_the_one_before() {
	printf 'app 1 1.000000: 1 cycles:\n\t%x step+0x4 (%s)\n\t%x never_called+0x0 (%s)\n' \
		$(($(address_of "$SUITE/app" step) + 4)) "$SUITE/app" \
		"$(address_of "$SUITE/app" never_called)" "$SUITE/app" >perf.txt
	list_functions perf.txt
	expect_lines stdout setup step
}

test_perf_page_fault_at_the_start_of_a_function_belongs_to_it() {
	printf 'app 1 1.000000: 1 cycles:\n\t%s\n\t%x never_called+0x0 (%s)\n' \
		'ffffffff81000010 do_fault+0x10 ([kernel.kallsyms])' \
		"$(address_of "$SUITE/app" never_called)" "$SUITE/app" >perf.txt
	list_functions perf.txt
	expect_lines stdout never_called do_fault
}

test_perf_keeps_a_function_that_it_only_calls_inlined() {
	setup=$(($(address_of "$SUITE/app" setup) + 8)) main=$(($(address_of "$SUITE/app" main) + 8))
	{
		echo 'app 1 1.000000: 1 cycles:'
		printf '\t%x %s+0x8 (%s)\n' $setup helper inlined $setup setup inlined \
			$main other_helper inlined $main main "$SUITE/app" 4096 elsewhere inlined
	} >perf.txt
	expect_status 0 orderfile functions --format json perf.txt
	expect_json stdout '[.functions[].name] == ["elsewhere", "main", "setup"] and
		.functions[1].module == .functions[2].module'
}

test_trace_events_are_sorted_and_nested() {
	events "$SEEDS/trace-event/mixed.json" >actual
	expect_lines actual 'run order,complete,calls nanoseconds nanoseconds 1' 'thread 1 1' \
		'enter 1000 main' 'enter 2000 outer' 'enter 2000 same' 'enter 2000 in"ner]' \
		'thread 1 2' 'enter 2500 worker' 'thread 1 1' 'exit 3001 in"ner]' 'exit 6000 same' \
		'exit 6000 outer' 'enter 6000 empty' 'exit 6000 empty' 'exit 9000 main'
}

test_trace_events_may_stop_early_only_as_a_bare_array() {
	event='{"ph":"B","ts":1,"name":"main"}'
	for ending in '' ',' ',]' ',{"a":"\u0000","b":1e999}]' ',{"a":tr' ',{"a":"\u00' \
		',{"ph":"B","na'; do
		printf '[%s%s' "$event" "$ending" >bare.json
		list_functions bare.json
		expect_lines stdout main
	done
	expect_text stderr 'cut short'
	printf '{"traceEvents":[%s' "$event" >object.json
	expect_refusal 'cut short' object.json
	printf '[%s,\n{"ph":"B",\n"ts":nope}]' "$event" >bad.json
	expect_refusal 'bad.json:3: the JSON is damaged' bad.json
	printf '[%s stray' "$event" >stray.json
	expect_refusal 'stray.json:1: the JSON is damaged' stray.json
	printf '[{"ph":"X","name":"main"}]' >timeless.json
	expect_refusal '"ts"' timeless.json
}

test_more_trace_events_than_fit_in_memory_come_out_in_order() {
	awk 'BEGIN { print "["
		for (i = 0; i < 140000; i++)
			printf "{\"ph\":\"X\",\"ts\":%d,\"dur\":1,\"name\":\"f\"},\n", 1 + i * 7919 % 140000
		print "{\"ph\":\"X\",\"ts\":0,\"dur\":140001,\"name\":\"main\"}]" }' >long.json
	events long.json | sed 1d >actual
	awk 'BEGIN { print "enter 0 main"
		for (i = 1; i <= 140000; i++) printf "enter %d000 f\nexit %d000 f\n", i, i + 1
		print "exit 140001000 main" }' | cmp - actual
	expect_status 2 env TMPDIR=missing orderfile functions long.json
	expect_text stderr missing TMPDIR
}

test_folded_stacks() {
	events "$SEEDS/folded/stacks.folded" >actual
	expect_lines actual 'run stacks none weight 1' 'stack 0 3 main' \
		'stack 0 20 main mix<long>' 'stack 0 2 main parse sys_read' \
		'stack 0 1 [unknown] Table::find' 'stack 0 4 main a\x20b.run'
	expect_text stderr demangled -b
	list_functions -b "$SUITE/app" "$SEEDS/folded/stacks.folded"
	expect_equal "$(sort stdout | xargs)" \
		'_Z3mixIlET_S0_ _ZN5Table4findEPKc _ZN5Table4findEi main parse'
	printf 'a;b 1\na;c 2\na;d\n' >cut.folded
	expect_refusal 'cut.folded:3' cut.folded
}

test_aliases_are_one_function_in_a_profile() {
	printf 'main;setup 1\nmain;setup_alias 2\n' >aliases.folded
	orderfile profile -b "$SUITE/app" --format json aliases.folded >profile.json
	expect_json profile.json '.functions[0] | .self == 3 and .aliases == ["setup", "setup_alias"]'
}

test_order_files_and_reports_are_lists_of_names() {
	printf '%s\n' main _ZN5Table4findEPKc _Z3mixIlET_S0_ setup_alias >names
	list_functions -b "$SUITE/app" names
	expect_lines stdout main _ZN5Table4findEPKc _Z3mixIlET_S0_ setup
	mv stdout expected
	orderfile functions names >demangled
	orderfile generate -b "$SUITE/app" names -o portable
	orderfile generate -b "$SUITE/app" --linker lld names -o lld
	orderfile generate -b "$SUITE/app" --linker gold names -o gold
	for list in demangled portable lld gold; do
		list_functions -b "$SUITE/app" "$list"
		expect_same_file stdout expected
	done
}

test_demangled_names_of_any_shape_make_a_list() {
	printf '%s\n' 'std::enable_if<((4)>(1)), A&>::type A::add<int, char>(int) const' \
		'(anonymous namespace)::f(void (*)(int))' 'A::operator<<(int)' 'operator new(unsigned long)' \
		'f()::{lambda(int)#1}::_FUN(int)' '<a::B as core::fmt::Debug>::fmt' 'net/http.(*Server).Serve' \
		_GLOBAL__sub_I_my-file.c++ >names
	list_functions names
	expect_same_file stdout names
}

test_order_of_llvm_profdata_names_the_file_of_a_static() {
	list_functions -b "$SUITE/app" "$SEEDS/names/llvm.order"
	expect_lines stdout main step finish
}

test_what_is_no_trace_is_not_taken_for_a_list_of_names() {
	printf 'Some notes on the release.\nIt went well\n' >prose
	printf 'name,count\nmain,4\n' >table.csv
	printf 'name;count\nmain;4\n' >semicolons.csv
	printf 'name\tcount\nmain\t4\n' >table.tsv
	printf '{"functions":["main"]}\n' >report.json
	printf '/usr/lib/a.so\n/usr/lib/b.so\n' >paths
	printf '\303\050\240\241\n\001\002\n' >bytes
	printf '<html>\n<body>\n' >page.html
	sed 1d "$ROOT/tests/data/format-1.trace" >headless.trace
	for file in prose table.csv semicolons.csv table.tsv report.json paths bytes page.html \
		headless.trace; do
		expect_refusal "$file: not a trace in a known format" "$file"
	done
	{ seq -f 'name_%.0f' 20000 && cat prose; } >late
	expect_refusal late:20001 late
	printf 'apples\npears\n' >words
	list_functions words
	expect_text stderr 'taken for a plain list'
	list_functions --input-format names prose
	expect_lines stdout 'Some notes on the release.' 'It went well'
}

test_files_one_step_from_a_trace_get_that_step() {
	gzip -c "$SEEDS/perf/chains.txt" >perf.gz
	expect_refusal zcat perf.gz
	printf 'PERFILE2h\000\000' >perf.data
	expect_refusal 'perf script' perf.data
	printf '\201rforpl\377\012\000' >default.profraw
	expect_refusal 'llvm-profdata merge --text' default.profraw
	printf '\377\376m\000a\000' >wide
	expect_refusal UTF-16 wide
	for format in folded gem5 names perf temporal callgrind; do
		for seed in "$SEEDS/$format"/*; do
			tr '\n' '\r' <"$seed" >returns
			expect_refusal 'CR alone' returns
		done
	done
}

test_directory_gives_its_traces_and_skips_the_rest() {
	mkdir mixed
	cp "$SEEDS/callgrind/small.out" "$SEEDS/folded/stacks.folded" mixed
	echo 1234 >mixed/pid
	echo 'exit 0' >mixed/status
	echo notes >mixed/README
	expect_equal "$(events mixed | grep -c ^run)" 2
	expect_equal "$(grep -c skipped stderr)" 3
}

test_retyped_files_mean_the_same() {
	for format in bolt gem5 temporal callgrind perf trace-event folded names; do
		for file in "$SEEDS/$format"/*; do
			expect_same_when_retyped "$file"
			head -c -1 "$file" | events - >unended.events
			expect_same_file unended.events clean.events
		done
	done
}

test_perf_sample_without_a_frame_is_counted() {
	printf '%b\n' 'app 7/7 1.000001: 1 cpu-clock:' '' 'app 7/7 1.000002: 1 cpu-clock:' \
		'\t1000 leaf+0x0 (/none/app)' '\t2000 main+0x4 (/none/app)' '' \
		'app 7/7 1.000003: 1 cpu-clock:' '' >samples
	orderfile tree --format folded samples >stacks
	expect_lines stacks '[unknown] 2' 'main;leaf 1'
}

test_perf_thread_may_be_named_like_a_comment() {
	printf '%b\n' '# ========' '# time of first sample : 1.000001' '#' \
		'app 7 1.000001: 1 cpu-clock:' '\t2000 main+0x4 (/none/app)' '' \
		'#1 worker 8 1.000002: 1 cpu-clock:' '\t1000 work+0x4 (/none/app)' '' >samples
	orderfile tree --format folded samples >stacks
	expect_lines stacks 'main 1' 'work 1'
	printf '%16s %5s cpu-clock:  %16s %s (/none/app)\n' app 7 2000 main+0x4 '# 1' 8 1000 work+0x4 \
		>samples
	orderfile functions samples >actual
	expect_lines actual main work
}

test_other_perf_fields_do_not_pass_for_a_name() {
	echo 'app 7 1.000001: 250000 cpu-clock: 55a662a76147 work+0x1e (/none/app) insn: 39 c7' >samples
	list_functions samples
	expect_lines stdout work
	echo 'app 1.000001:     250000     55a662a76147' >samples
	list_functions samples
	expect_lines stdout 0x55a662a76147
	echo 'app 7 1.000001: 250000 cpu-clock: 0 55a662a76147 work+0x1e (/none/app)' >samples
	expect_refusal 'such as addr' samples
	echo 'node 7 1.000001: 1 cpu-clock: 3e00 RegExp:a ([0-9]+)+0x1e (/none/perf-7.map)' >samples
	list_functions samples
	expect_lines stdout 'RegExp:a ([0-9]+)'
}

test_end_event_that_names_an_outer_call_ends_the_inner_ones() {
	time=0
	for event in B:main B:attempt B:parse B:fail E:attempt B:work E:other E:main; do
		time=$((time + 1))
		printf '{"ph": "%s", "name": "%s", "ts": %d},' "${event%:*}" "${event#*:}" $time
	done | sed 's/^/[/; s/,$/]/' >calls.json
	orderfile tree --format folded calls.json | sort >stacks
	expect_lines stacks 'main 3000' 'main;attempt 1000' 'main;attempt;parse 1000' \
		'main;attempt;parse;fail 1000' 'main;work 1000'
}

test_directory_of_uftrace_gets_advice() {
	mkdir uftrace.data
	printf 'Ftrace!\0' >uftrace.data/info
	echo '1000-2000 r-xp 00000000 00:00 0 /none/app' >uftrace.data/sid-1.map
	expect_refusal 'uftrace dump --chrome' uftrace.data
}

test_variants_of_folded_stacks() {
	# shellcheck disable=SC2016
	printf '%s\n' 'main+0x1a;parse+26; 1.5e+03' 'main;-;read@@GLIBC_2.2.5 2' ' 3' \
		'app`main;libc.so.1`write+0x4 4' 'main;<[u8; 32] as Hash>::hash 5' 'main;copy@plt 6' \
		'main;Job.run_[0];wake_[w] 7' >variants.folded
	events variants.folded >actual
	expect_lines actual 'run stacks none weight 1' 'stack 0 1500 main parse' 'stack 0 2 main read' \
		'stack 0 3 [unknown]' 'stack 0 4 main write' \
		'stack 0 5 main <[u8;\x2032]\x20as\x20Hash>::hash' 'stack 0 6 main copy@plt' \
		'stack 0 7 main Job.run wake'
	expect_text events.trace libc.so.1
	printf 'main;parse 3 5\nmain 0 1\n' >difference.folded
	expect_refusal 'two weights' difference.folded
	printf '# Overhead\n  75.00%%  app  [.] parse\n75.00%% main;parse\n' >report.folded
	expect_refusal 'perf report -g folded' report.folded
}

test_perf_branches_are_refused_by_name() {
	sample='             app     7     1.000001:          1 cycles:      55a662a76147 work+0x1e'
	echo "$sample 0x55a662a76100/0x55a662a76120/P/-/-/0 " >samples
	expect_refusal 'the field brstack' samples
	printf '%s\n\twork+30:\n\t000055a662a76147\tinsn: 39 c7 \n' "$sample" >samples
	expect_refusal 'the field brstackinsn' samples
}

test_bolt_corners() {
	events "$SEEDS/bolt/branches.fdata" >actual
	expect_lines actual 'run costs,edges none weight 1' 'cost 0 main 5 0' 'cost 0 parse 8 3' \
		'cost 0 puts@PLT 0 2' 'cost 0 -[Table\x20find:] 1 0' 'cost 0 net/http.Get 0 1' \
		'edge 0 main parse 3' 'edge 0 main puts@PLT 2' 'edge 0 -[Table\x20find:] net/http.Get 1'
	events "$SEEDS/bolt/samples.fdata" >actual
	expect_lines actual 'run costs none samples 1' 'cost 0 main 4 0' 'cost 0 step 10 0'
	printf '1 main 1c 1 parse 0 0 3\n1 main 1c 1 pa' >cut.fdata
	expect_refusal 'cut.fdata:2: expected a branch' cut.fdata
}

test_llvm_order_corners() {
	mapping=$SEEDS/llvm-order/mapping.txt dump=$SEEDS/llvm-order/app.profraw.order
	expect_same_when_retyped "$mapping" "$dump"
	expect_lines clean.events 'run order,complete none none 1' 'first 0 main'
	expect_same_when_retyped "$SEEDS/llvm-order/hexdump.txt" "$mapping"
	expect_lines clean.events 'run order,complete none none 1' 'first 0 main'
	expect_refusal 'give the binary with -b' "$dump"
	expect_refusal 'a mapping only names functions' "$mapping"
	echo 'MD5 db956436e78dd5fa mai' >garbled
	expect_refusal 'the mapping has none of its functions' garbled "$dump"
	head -c 8 "$dump" >cut.profraw.order
	printf 'stranger' | cat - "$dump" >other.profraw.order
	expect_equal "$(events "$mapping" cut.profraw.order other.profraw.order | grep -c '^run order ')" 2
	expect_text stderr 'cut short' 'left out 1 of 2 functions'
	truncate -s 524288 empty.order
	expect_refusal 'no function had run' "$mapping" empty.order
}

test_aligned_table_is_not_taken_for_perf() {
	printf '%-10s %10d\n' main 1234567 parse_all 7654321 >table
	list_functions table
	expect_lines stdout main parse_all
	mkdir logs
	cp "$SEEDS/callgrind/small.out" logs
	printf '%16s %5d \n' app 7 app 7 >logs/columns
	expect_equal "$(events logs | grep -c ^run)" 1
	expect_refusal 'the field time or event' logs/columns
}

run_tests "$@"
