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

run_tests "$@"
