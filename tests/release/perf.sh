#!/bin/sh
# The output of the real perf, which needs root or a low kernel.perf_event_paranoid.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/readers.sh
. "$ROOT/tests/support/readers.sh"

# A clock would sample other places in each run, and could miss a function.
perf_record() {
	perf record -q -N -e page-faults:u -c 1 -g "$@"
}

setup_suite() {
	link_story
	perf_record -o perf.data -- ./app 5 fork
}

perf_script() {
	perf script -i "$SUITE/perf.data" "$@"
}

test_perf_samples_are_counted_as_perf_report_counts_them() {
	perf report -i "$SUITE/perf.data" --no-children --no-demangle -g none -q --dsos app \
		-F sample,sym | awk 'NF { sub(/_alias/, ""); count[$3] += $1 }
			END { for (name in count) print name, count[name] }' | sort >expected
	expect_text expected setup worker in_child
	for options in '' -G '--ns --no-demangle --show-mmap-events --show-task-events --header' \
		'-G --no-demangle -F comm,pid,tid,time,ip,sym,dso' '-F +srcline'; do
		# shellcheck disable=SC2086
		perf_script $options >perf.txt
		# The loader has a _start too.
		leaf_samples -e :libs perf.txt >actual
		join -o 2.1,2.2 expected actual >joined
		expect_same_file joined expected
	done
}

test_perf_tells_statics_and_overloads_apart_in_any_build() {
	perf_script >perf.txt
	for binary in app relinked; do
		list_story -b "$SUITE/$binary" perf.txt
		expect_story story worker in_child finish
	done
	expect_equal "$(events perf.txt | head -n 1)" 'run stacks nanoseconds samples 1'
	expect_equal "$(perf_script -G | events - | head -n 1)" 'run costs nanoseconds samples 1'
}

test_perf_of_a_stripped_program_is_named_by_its_build_id() {
	strip "$SUITE/app" -o app
	perf_record --buildid-mmap -o stripped.data -- ./app 5
	perf script -i stripped.data --show-mmap-events >chains.txt
	perf script -i stripped.data --show-mmap-events -G >leaves.txt
	cp "$SUITE/app" app.debug
	list_story -b app.debug chains.txt
	expect_story story worker finish
	list_story -b app.debug leaves.txt
	expect_text story setup worker finish
	mkdir other
	cp "$SUITE/relinked" other/app
	expect_refusal 'no function' -b other/app chains.txt
}

test_merge_keeps_the_other_modules() {
	perf_script >perf.txt
	events -b "$SUITE/app" --module app perf.txt >with
	events perf.txt >without
	expect_same_file with without
	expect_text events.trace libc.so
}

# Every sample has every field that a software event can have.
record_all_fields() {
	gcc -O1 -g -no-pie "$PROGRAMS/readers/inlined.c" -o app
	perf record -q -N -e page-faults:u -c 1 -d --phys-data --data-page-size --code-page-size -W \
		--sample-cpu -k mono --user-regs=sp "$@" -o all.data -- ./app
}

# expect_any_fields_read OPTION...: each added or missing field leaves the samples as they are.
expect_any_fields_read() {
	perf script -i all.data "$@" | events - | sed 1d | cut -d ' ' -f 1,3- >expected
	expect_text expected touch_pages
	expect_no_text expected touch_one
	for fields in +misc,+tod +addr +uregs +flags +data_src +weight +ins_lat +insn,+insnlen \
		+phys_addr +data_page_size,+code_page_size +srcline +srccode +pid,-cpu -time -event \
		-period -comm -time,-period -time,-comm,-cpu -event,-period -event,+addr \
		-time,+addr,+data_src,+weight,+ins_lat,+srcline,+uregs,+insnlen,+insn,+phys_addr; do
		echo "with $fields"
		perf script -i all.data -F "$fields" "$@" >perf.txt
		events perf.txt | sed 1d | cut -d ' ' -f 1,3- | sed 's/^thread .*/thread/' >actual
		sed 's/^thread .*/thread/' expected | diff - actual
	done
	for fields in ip,sym,dso comm,tid,ip,sym tid,ip comm,tid comm,period; do
		perf script -i all.data -F $fields "$@" >perf.txt
		expect_refusal 'the field time or event' perf.txt
	done
	for fields in time,event,addr,sym,dso time,period,addr comm,time,weight time,flags,addr \
		tid,event; do
		perf script -i all.data -F $fields "$@" >perf.txt
		expect_refusal 'the fields ip' perf.txt
	done
}

test_perf_lone_frames_are_read_among_any_fields() {
	record_all_fields
	expect_any_fields_read
	for fields in time,ip,sym time,ip,sym,phys_addr,code_page_size event,addr,ip,sym,uregs; do
		perf script -i all.data -F $fields >perf.txt
		expect_equal "$(leaf_samples perf.txt | grep touch)" 'touch_pages 3'
	done
	perf script -i all.data -F time,ip >perf.txt
	expect_equal "$(events perf.txt | grep -c '^cost .* 0x')" "$(wc -l <perf.txt)"
}

test_perf_chains_are_read_among_any_fields() {
	record_all_fields --call-graph dwarf,1024
	expect_any_fields_read --max-stack 3
}

test_perf_without_timestamps_is_read() {
	perf_record --per-thread -o untimed.data -- "$SUITE/app" 5
	perf script -i untimed.data --show-mmap-events >perf.txt
	expect_equal "$(events perf.txt | head -n 1)" 'run stacks none samples 1'
	list_functions -b "$SUITE/app" perf.txt
	expect_text stdout setup finish
}

test_samples_that_perf2bolt_has_converted() {
	gcc "$SUITE"/plain/*.o -no-pie -o app
	perf record -q -N -e page-faults:u -c 1 -o perf.data -- ./app 5
	/usr/lib/llvm-19/bin/perf2bolt -nl -p perf.data -o app.fdata app >log 2>&1
	perf script -i perf.data --no-demangle >perf.txt
	leaf_samples -b app perf.txt | grep -e ^setup -e ^worker -e ^step >expected
	leaf_samples -b app app.fdata | grep -e ^setup -e ^worker -e ^step >actual
	expect_same_file actual expected
}

run_tests "$@"
