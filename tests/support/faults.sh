# shellcheck shell=sh
# For the suites that fail each allocation of a command in turn.

# expect_survival ARGUMENT...: whichever allocation fails, the command writes no `result` file and
# says that memory ran out, or else gives its usual result. Under ASan it must not leak either.
expect_survival() {
	rm -f result
	orderfile "$@" -o result 2>stderr || fail "orderfile $*" "$(cat stderr)"
	mv result usual
	allocation=0
	while allocation=$((allocation + 1)); do
		status=0
		FAIL_ALLOCATION=$allocation "$BUILD/tests/orderfile-failing" "$@" -o result \
			2>stderr >stdout || status=$?
		grep -q '^failing an allocation' stderr || break
		if [ "$status" -eq 0 ]; then
			cmp -s result usual || fail "orderfile $*" "allocation $allocation: another result"
			rm result
		elif [ "$status" -ne 2 ] || [ -e result ] || ! grep -qi 'memory' stderr; then
			fail "orderfile $*" "allocation $allocation: status $status" "$(cat stderr)"
		fi
	done
	# A crash before the chosen allocation ends the loop too.
	[ "$status" -eq 0 ] || fail "orderfile $*" "with no failure: status $status" "$(cat stderr)"
	expect_same_file result usual
	[ "$allocation" -gt 5 ] || fail "orderfile $*: only $allocation allocations were seen"
	expect_equal "$(find . -name '.orderfile-*')" ''
}
