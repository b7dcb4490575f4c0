#!/bin/sh
# What `generate` makes of several runs: algorithms, weights, phases, lists, budget and holdout.
# shellcheck disable=SC2046
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/ordering.sh
. "$ROOT/tests/support/ordering.sh"

# A run of the program with 12 features, each a 12th of its functions: it uses about half of the
# features, and skips a function in ten.
noisy_run() {
	awk -v state="$1" 'function draw() { return (state = state * 16807 % 2147483647) % 100 }
	BEGIN {
		for (feature = 0; feature < 12; feature++)
			if (draw() < 50)
				for (number = feature; number < 900; number += 12)
					if (draw() < 90)
						print number
	}'
}

setup_suite() {
	compile_program
	link_program app
	record_calls a.trace 5 3 9 1
	record_calls b.trace 8 3 2
	record_calls c.trace 4 2 3
	for step in 2 3 5; do
		record_calls "every$step.trace" $(seq 0 "$step" 899)
	done
	mkdir noisy
	for number in $(seq 10 49); do
		record_calls "noisy/$number.trace" $(noisy_run "${number}12345")
	done
}

use_small_traces() {
	cp "$SUITE"/[abc].trace .
}

test_one_run_gives_first_call_order() {
	orderfile functions --no-demangle "$SUITE/noisy/10.trace" >expected
	for algorithm in auto first-call grouped; do
		orderfile generate --linker lld --algorithm "$algorithm" "$SUITE/noisy/10.trace" >symbols
		expect_same_file symbols expected
	done
}

test_first_call_joins_runs_in_the_order_given() {
	use_small_traces
	orderfile generate --algorithm first-call a.trace b.trace -o ab.order
	orderfile generate --algorithm first-call b.trace a.trace -o ba.order
	expect_equal "$(numbered ab.order)" '5 3 9 1 8 2'
	expect_equal "$(numbered ba.order)" '8 3 2 5 9 1'
}

test_grouped_puts_shared_code_between_its_users() {
	use_small_traces
	orderfile generate --algorithm grouped a.trace b.trace -o app.order
	case $(numbered app.order) in
	'5 9 1 3 8 2' | '8 2 3 5 9 1') ;;
	*) fail "not grouped: $(numbered app.order)" ;;
	esac
}

test_every_algorithm_lists_each_function_once() {
	orderfile functions --no-demangle "$SUITE/noisy" | sort >expected
	for algorithm in auto first-call grouped balanced; do
		orderfile generate --algorithm "$algorithm" "$SUITE/noisy" |
			sed -n 's/^\.text\.//p' | sort >listed
		expect_same_file listed expected
	done
}

test_sequence_of_the_arguments_does_not_matter() {
	for algorithm in auto grouped balanced; do
		orderfile generate --algorithm "$algorithm" "$SUITE"/noisy/* -o forward.order
		orderfile generate --algorithm "$algorithm" $(printf '%s\n' "$SUITE"/noisy/* | sort -r) \
			-o backward.order
		expect_same_file backward.order forward.order
	done
}

test_few_runs_come_near_the_floor_after_a_real_link() {
	for algorithm in auto first-call; do
		orderfile generate --algorithm "$algorithm" --linker lld "$SUITE"/every*.trace -o symbols
		link_program "$algorithm" -fuse-ld=lld -Wl,--symbol-ordering-file,symbols
	done
	expect_true "$(mean_ratio -b auto "$SUITE"/every*.trace) < 1.1"
	expect_true "$(mean_ratio -b first-call "$SUITE"/every*.trace) > 1.5"
}

test_many_noisy_runs_need_balanced_partitioning() {
	expect_status 0 orderfile generate "$SUITE"/noisy/[1-3]* -o auto.order
	expect_text stderr balanced
	orderfile generate --algorithm first-call "$SUITE"/noisy/[1-3]* -o joined.order
	# A run skips a function in ten, so 1.11 is the best that an order can do for a new one.
	unseen=$(mean_ratio --order auto.order "$SUITE"/noisy/4*)
	expect_true "$unseen < 1.25 && $unseen < $(mean_ratio --order joined.order "$SUITE"/noisy/4*)"
}

test_weight_favours_a_run() {
	use_small_traces
	orderfile generate --algorithm first-call --weight 3:./b.trace a.trace b.trace -o named.order
	orderfile generate --algorithm first-call a.trace --weight 3:b.trace -o alone.order
	expect_equal "$(numbered named.order)" '8 3 2 5 9 1'
	expect_same_file alone.order named.order

	favourite=$SUITE/noisy/17.trace
	orderfile generate "$SUITE"/noisy/* -o even.order
	orderfile generate --weight "1000:$favourite" "$SUITE"/noisy/* -o weighted.order
	expect_true "$(mean_ratio --order weighted.order "$favourite") < 1.06"
	expect_true "$(mean_ratio --order even.order "$favourite") > 1.12"
}

test_start_up_comes_before_later_phases() {
	use_small_traces
	for algorithm in auto first-call grouped balanced; do
		orderfile generate --algorithm "$algorithm" --phase 2:a.trace --phase 1:b.trace \
			c.trace -o app.order
		expect_equal "$(numbered app.order)" '4 2 3 8 5 9 1'
	done
}

test_phases_within_traces_are_kept() {
	use_small_traces
	# The program reports the end of its start-up after two of the functions.
	for name in a b; do
		awk '$1 == "first" && ++calls == 5 { print "phase 1" }
			$1 == "end" { $2++ } { print }' "$name.trace" >"phased-$name.trace"
	done
	orderfile generate --algorithm first-call phased-a.trace phased-b.trace -o app.order
	expect_equal "$(numbered app.order)" '5 3 8 9 1 2'
}

test_lists_put_first_and_leave_out() {
	use_small_traces
	printf 'f1\nf700\nf9\n' >first
	printf '.text.f9\n.text.f3\n' >excluded
	expect_status 0 orderfile generate -b "$SUITE/app" --first first --leave-out excluded a.trace \
		-o app.order
	expect_equal "$(numbered app.order)" '1 700 5'
	expect_equal "$(head -n 1 app.order)" .text.f1

	expect_status 0 orderfile generate --first first a.trace
	expect_text stderr "first: ignored 1 name, such as 'f700'" -b
}

# listed_bytes ORDER
listed_bytes() {
	nm -S -t d "$SUITE/app" | awk 'NR == FNR { listed[$1] = 1; next }
		(".text." $4) in listed { sum += $2 } END { print sum }' "$1" -
}

test_budget_cuts_one_run_at_the_first_function_that_does_not_fit() {
	orderfile generate "$SUITE/every2.trace" -o whole.order
	head -n 100 whole.order >expected
	bytes=$(listed_bytes expected)
	orderfile generate --budget "$bytes" "$SUITE/every2.trace" -o exact.order
	expect_same_file exact.order expected
	orderfile generate --budget $((bytes - 1)) "$SUITE/every2.trace" -o less.order
	expect_equal "$(wc -l <less.order)" 98
}

test_budget_keeps_what_most_runs_call() {
	expect_status 0 orderfile generate --budget 40K "$SUITE"/every*.trace -o app.order
	expect_text stderr 'budget of 40960'
	expect_true "$(listed_bytes app.order) <= 40960 && $(listed_bytes app.order) > 39000"
	expect_text app.order $(seq -f .text.f%g 0 30 899)
	for number in $(numbered app.order); do
		[ $((number % 6 * (number % 10) * (number % 15))) -eq 0 ] ||
			fail "only one run calls f$number"
	done
}

test_holdout_scores_on_runs_that_it_did_not_train_on() {
	expect_status 0 orderfile generate --holdout 8 "$SUITE/noisy" -o app.order
	expect_text stderr '8 held-out runs' 'the 32 trained on'
	orderfile generate -b "$SUITE/app" "$SUITE"/noisy/?[0-35-8].trace -o expected
	expect_same_file app.order expected
	ratio=$(mean_ratio --order app.order --page-size 16K "$SUITE"/noisy/?[49].trace)
	expect_text stderr "16 KiB pages over the floor: $(printf %.3f "$ratio") on"
}

test_old_binary_tells_which_overload_changed() {
	printf '%s\n' 'int scale(TYPE x) { return x * 3; }' 'int scale(double x) { return x / 2; }' \
		'int main(int count, char **) { return scale(TYPE(count)) == 0; }' >app.cpp
	g++ -ffunction-sections -DTYPE=int app.cpp -o old
	g++ -ffunction-sections -DTYPE=long app.cpp -o new
	orderfile record -o old.trace -- ./old
	# At its recorded path the old build would be found without the option.
	mv old archived
	orderfile generate -b new old.trace -o lost.order
	expect_no_text lost.order scale
	orderfile generate -b new --old-binary archived old.trace -o repaired.order
	expect_equal "$(grep scale repaired.order)" .text._Z5scalel
}

# refused TEXT ARGUMENT...
refused() {
	refusal=$1
	shift
	expect_status 2 orderfile generate -o app.order "$@"
	expect_text stderr "$refusal"
}

test_bad_requests_leave_the_output_alone() {
	use_small_traces
	echo old >app.order
	refused TRACE
	refused 2:start.trace --weight a.trace
	refused 2:start.trace --weight 0:a.trace
	refused 2:start.trace --phase 1: a.trace
	refused missing.trace --weight 2:missing.trace a.trace
	refused 'none to train on' --holdout 2 a.trace b.trace
	refused 'raise the budget' --budget 1 a.trace
	refused 'above 0' --budget 0 a.trace
	refused 'shows no calls' --algorithm c3 a.trace
	refused 'name it with -b' --old-binary "$SUITE/app" a.trace
	orderfile generate a.trace -o everything
	refused 'leave out fewer' --leave-out everything a.trace
	printf 'main\nf1\n' >names
	refused 'sizes of functions' --budget 1K names
	expect_lines app.order old
}

test_function_under_two_names_takes_the_place_of_its_earliest_phase() {
	echo 'void a(void) {} void b(void) {} int main(void) {}' | gcc -x c - -o app
	printf '%s\n' 'orderfile-trace 1 completed' 'run x order none none 1' 'module 0 app - -' \
		'symbol 0 0 function - 0 - - a' 'symbol 1 0 function - 0 - - b.llvm.1' \
		'symbol 2 0 function - 0 - - b' 'phase 1' 'first 0 1' 'phase 0' 'first 0 0' 'first 0 2' \
		'end 10' >trace
	expect_status 0 orderfile generate -b app --linker lld trace
	expect_lines stdout a b
}

run_tests "$@"
