# shellcheck shell=sh
# The harness of the shell suites. A suite defines functions named test_*, and ends with
# `run_tests "$@"`. Each test runs under `set -e` in an empty directory of its own. An optional
# `setup_suite` runs once in $SUITE, for inputs that several tests read.
# To run some tests only: tests/e2e/SUITE.sh test_one test_two

ROOT=$(cd "$(dirname "$0")/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
PROGRAMS=$ROOT/tests/programs
PATH=$BUILD/bin:$PATH
LC_ALL=C
# A sanitizer's report must not look like a failed check, which also exits with 1.
ASAN_OPTIONS=exitcode=99
UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export ROOT BUILD PROGRAMS PATH LC_ALL ASAN_OPTIONS UBSAN_OPTIONS
unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS RUSTFLAGS MAKEFLAGS MFLAGS MAKELEVEL DEBUGINFOD_URLS
unset ORDERFILE_LOG_DIR ORDERFILE_LOG_MODE ORDERFILE_LOG_LIMIT
umask 022

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

# expect_status STATUS COMMAND...: leaves the command's output in the files stdout and stderr.
expect_status() {
	expected_status=$1
	shift
	actual_status=0
	"$@" >stdout 2>stderr || actual_status=$?
	[ "$actual_status" -eq "$expected_status" ] ||
		fail "$*" "exited with $actual_status, not $expected_status" "$(head -n 40 stdout stderr)"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
	[ "$1" = "$2" ] || fail "expected: $2" "     got: $1"
}

# expect_empty FILE
expect_empty() {
	diff -u /dev/null "$1" >&2 || fail "$1 is not empty"
}

# expect_same_file ACTUAL EXPECTED: two empty files, as a failed pipeline leaves, do not count.
expect_same_file() {
	[ -s "$2" ] || fail "$2 is empty"
	diff -u "$2" "$1" >&2 || fail "$1 differs from $2"
}

# expect_lines FILE LINE...: the file is exactly these lines.
expect_lines() {
	lines_file=$1
	shift
	printf '%s\n' "$@" | diff -u - "$lines_file" >&2 || fail "$lines_file has other lines"
}

# expect_text FILE TEXT...: the file contains each text.
expect_text() {
	text_file=$1
	shift
	for text; do
		grep -qaF -- "$text" "$text_file" ||
			fail "$text_file lacks: $text" "$(head -n 40 "$text_file")"
	done
}

# expect_no_text FILE TEXT...
expect_no_text() {
	text_file=$1
	shift
	[ -f "$text_file" ] || fail "$text_file does not exist"
	for text; do
		if grep -aF -- "$text" "$text_file" >&2; then
			fail "$text_file should not have: $text"
		fi
	done
}

# expect_json FILE FILTER: the jq filter is true of the file.
expect_json() {
	[ "$(jq "$2" "$1")" = true ] || fail "$1: not true: $2" "$(head -c 2000 "$1")"
}

# await COMMAND...: until it succeeds.
await() {
	for _ in $(seq 1200); do
		if "$@" 2>/dev/null; then
			return
		fi
		sleep 0.05
	done
	fail "never true: $*" "$(cat stdout stderr)"
}

# has_ended PID
has_ended() {
	! grep -qs '^State:.[^ZX]' "/proc/${1:?}/status"
}

# run_step NAME DIRECTORY: runs one function and sets step_status. Calling this inside a
# condition would switch `set -e` off for the whole test.
run_step() {
	mkdir "$2"
	(
		set -eu
		cd "$2"
		# In a file, a report is not lost with the status of a pipeline.
		ASAN_OPTIONS=$ASAN_OPTIONS:log_path=$2.asan
		"$1"
	) >"$scratch/log" 2>&1
	step_status=$?
	if cat "$2".asan.* 2>/dev/null | tee -a "$scratch/log" | grep 'ERROR: ' >/dev/null; then
		step_status=1
	fi
	if [ "$step_status" -ne 0 ]; then
		echo "not ok $number - $1"
		sed 's/^/#   /' "$scratch/log"
		suite_status=1
	fi
}

run_tests() {
	scratch=$(realpath "$(mktemp -d)")
	trap 'chmod -R u+rwX "$scratch"; rm -rf "$scratch"' EXIT
	chmod 755 "$scratch"
	SUITE=$scratch/suite
	export SUITE
	suite_status=0
	number=0
	if grep -q '^setup_suite()' "$0"; then
		run_step setup_suite "$SUITE"
		[ "$step_status" -eq 0 ] || return 1
	fi
	test_names=${*:-$(sed -n 's/^\(test_[a-z0-9_]*\)().*/\1/p' "$0")}
	for test_name in $test_names; do
		number=$((number + 1))
		run_step "$test_name" "$scratch/$number"
		[ "$step_status" -ne 0 ] || echo "ok $number - $test_name"
	done
	return "$suite_status"
}
