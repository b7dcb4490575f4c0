#!/bin/sh
# The gate on regressions, on CPython's own tests: an interpreter, its library and some seventy
# extension modules, with threads, child processes and random hashes. They must not be stripped.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

TESTS='test_queue test_struct test_heapq test_select test_csv'

# record_tests TRACE TEST...
record_tests() {
	trace=$1
	shift
	orderfile record --inlined -o "$trace" --module "$prefix/*" -- "$python" -m test "$@" >"$trace.log"
}

# cover OPTION...: of the whole installation.
cover() {
	orderfile coverage --shipped "$python" --shipped "$prefix"/lib/libpython3.*.so \
		--shipped "$prefix"/lib/python3.*/lib-dynload --unit "$unit" --format json "$@"
}

# shellcheck disable=SC2086
test_cpython_passes_against_itself_and_fails_without_one_test() {
	python=$(python3 -c 'import sys; print(sys.executable)')
	prefix=$(python3 -c 'import sys; print(sys.prefix)')
	for run in 1 2 3; do
		record_tests $run.trace $TESTS
	done
	record_tests fewer.trace ${TESTS% *}
	for unit in binary source; do
		for run in 1 2 3; do
			cover -o $run.json $run.trace
		done
		expect_json 1.json '[.modules[] | .covered > 0] | (map(select(.)) | length > 10) and any(not)'
		set -- --baseline 1.json --baseline 2.json --baseline 3.json --fail-on-regression
		for run in 1 2 3; do
			expect_status 0 cover "$@" $run.trace
		done
		expect_status 1 cover "$@" fewer.trace
		expect_json stdout 'any(.baseline.no_longer_covered[]; .name == "csv_writerow")'

		# One baseline does too, with the lines that its failures print.
		: >flaky
		for run in 2 3; do
			set -- --baseline 1.json --flaky flaky --fail-on-regression
			cover "$@" $run.trace 2>&1 >/dev/null | sed '1,/add these lines/d' >lines
			cat lines >>flaky
			expect_status 0 cover "$@" $run.trace
		done
		expect_status 1 cover "$@" fewer.trace
	done
}

run_tests "$@"
