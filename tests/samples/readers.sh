#!/bin/sh
# The readers against the reference samples' right answers.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/readers.sh
. "$ROOT/tests/support/readers.sh"

CYG=$SAMPLES/cygprofile
OTHER=$SAMPLES/other-inputs

# expect_first_calls TSV ARGUMENT...: addresses and names equal the file's last two columns.
expect_first_calls() {
	awk -F '\t' '{ print $(NF - 1), $NF }' "$1" >expected
	shift
	list_functions --format json "$@"
	jq -r '.functions[] | "\(.address) \(.aliases | join(" "))"' stdout >actual
	expect_same_file actual expected
}

test_cygprofile_first_calls_directly_from_a_listing_and_after_a_merge() {
	while read -r right binary trace options; do
		llvm-nm -Sn "$CYG/$binary" >listing
		for symbols in "$CYG/$binary" listing; do
			# shellcheck disable=SC2086
			expect_first_calls "$CYG/$right" -b "$symbols" $options "$CYG"/$trace
			# shellcheck disable=SC2086
			orderfile merge -o merged.trace -b "$symbols" $options "$CYG"/$trace
			expect_first_calls "$CYG/$right" merged.trace
		done
	done <<-END
		right/first-calls-2011.tsv bin/traced-gold.so logs-2011
		right/first-calls-2011-lld.tsv bin/traced-lld.so logs-2011-lld/*
		right/first-calls-2014.tsv bin/traced-gold.so logs-2014
		right/first-calls-2014.tsv bin/traced-gold.so original/merge-2014.txt
		right/first-calls-2014-grouped.tsv bin/traced-gold.so logs-2014 --group-by-thread
		right/first-calls-2014-grouped.tsv bin/traced-gold.so original/merge-2014.txt --group-by-thread
		right/first-calls-hitmap.tsv bin/traced-bare.so hitmap
		thumb/first-calls.tsv thumb/thumb.so thumb/cyglog.700.700-1
	END
}

test_cygprofile_times_and_threads() {
	events -b "$CYG/bin/traced-gold.so" "$CYG/logs-2011" |
		awk '$1 == "thread" { thread = $2 ":" $3 } $1 == "first" { print $2, thread }' >actual
	awk '{ sub(/\./, "", $1); print $1 "000", $2 }' "$CYG/right/first-calls-2011.tsv" >expected
	expect_equal "$(grep -cvxFf actual expected)" 0
}

test_merged_logs_have_the_same_functions() {
	for pair in 2011:gold 2011-lld:lld; do
		list_functions --format json -b "$CYG/bin/traced-${pair#*:}.so" \
			"$CYG/original/merge-${pair%:*}.txt"
		jq -r '.functions[].address' stdout | sort >actual
		cut -f 3 "$CYG/right/first-calls-${pair%:*}.tsv" | sort >expected
		expect_same_file actual expected
	done
}

test_every_wrong_binary_is_refused() {
	for pair in logs-2011:gold logs-2011-lld:lld hitmap:bare; do
		for binary in "$CYG"/bin/*; do
			[ "$binary" = "$CYG/bin/traced-${pair#*:}.so" ] ||
				expect_refusal 'not the build' -b "$binary" "$CYG/${pair%:*}"
		done
	done
}

test_exact_formats_give_the_true_order() {
	sed 's/TableC2/TableC1/' "$OTHER/uftrace/first-calls.txt" >with-child
	grep -v in_child with-child >without-child
	for binary in demo demo-bfd; do
		for trace in chrome.json chrome-demangled.json complete-events.json first-calls.txt; do
			list_functions -b "$OTHER/bin/$binary" "$OTHER/uftrace/$trace"
			expect_same_file stdout with-child
		done
		for trace in callgrind/default.out callgrind/instr.out clang-order/mode0.orderfile \
			temporal/demo.proftext; do
			list_functions -b "$OTHER/bin/$binary" "$OTHER/$trace"
			grep -vx -e _start -e load_binary stdout >actual
			expect_same_file actual without-child
		done
	done
}

test_perf_leaf_samples() {
	sed 's/TableC2/TableC1/; s/setup_alias/setup/' "$OTHER/perf/leaf-samples.tsv" | sort >expected
	for trace in recommended default no-callchain; do
		leaf_samples -b "$OTHER/bin/demo" "$OTHER/perf/$trace.txt" | grep -v _dl_ | tr ' ' '\t' >actual
		expect_same_file actual expected
	done
}

test_callgrind_edges_and_totals() {
	sed 's/TableC2/TableC1/' "$OTHER/callgraph/edges.txt" >expected
	for trace in default instr plain; do
		events -b "$OTHER/bin/demo" "$OTHER/callgrind/$trace.out" >all
		sed -n 's/TableC2/TableC1/; s/^edge 0 //p' all >actual
		expect_equal "$(grep -vxFf actual expected)" ''
		expect_total_cost all "$OTHER/callgrind/$trace.out" totals:
	done
}

test_complete_events_equal_begins_and_ends() {
	events "$OTHER/uftrace/chrome.json" >expected
	events "$OTHER/uftrace/complete-events.json" >actual
	grep ^e expected | grep -xFf actual >common
	grep ^e actual >calls
	expect_same_file calls common
	expect_equal "$(grep -c ^enter actual)" "$(grep -c ^enter expected)"
}

test_llvm_order_with_a_mapping_or_the_binary() {
	order=$OTHER/clang-order
	for dump in mode0.profraw.order mode0.hexdump.txt; do
		list_functions "$order/mapping.txt" "$order/$dump"
		expect_same_file stdout "$order/mode0.orderfile"
		list_functions -b "$OTHER/bin/demo" "$order/$dump"
		sed 's/TableC1/TableC2/' stdout >actual
		expect_same_file actual "$order/mode0.orderfile"
	done
	list_functions "$order"/many.*hexdump* "$order"/many.*mapping*
	expect_same_file stdout "$order/many.right.txt"
}

test_bolt_profiles() {
	events -b "$OTHER/bin/demo" "$OTHER/bolt/instrumented.fdata" >actual
	expect_text actual 'edge 0 main _ZNK5Table4findEi 3'
	expect_no_text actual unused load_binary
	events "$OTHER/bolt/sampled.fdata" >actual
	expect_text actual 'cost 0 depth 59 0' 'cost 0 step 20 0'
}

run_tests "$@"
