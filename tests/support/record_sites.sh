# shellcheck shell=sh
# Checks of `record --inlined` and `--no-symbols` that serve every processor. They need record.sh.

reached() {
	awk '$1 == "inlined" { print $4 }' trace | sort
}

# expect_only_true_claims_trapped COMPILER [EMULATOR...]
expect_only_true_claims_trapped() {
	compiler=$1
	shift
	$compiler -c "$SOURCES/false_claims.S"
	{
		echo 'int printf(const char *, ...); int main(void) {'
		nm false_claims.o | awk '$2 == "T" { print "int " $3 "(void); printf(\"%x\\n\", " $3 "());" }'
		echo '}'
	} >main.c
	$compiler main.c false_claims.o -o app
	"$@" ./app >plain
	expect_status 0 record --inlined "$@" ./app
	expect_same_file stdout plain
	nm app | grep -v yes_idle | sed -n 's/^0*\(.*\) t yes_.*/0x\1/p' | sort >expected
	reached >actual
	expect_same_file actual expected
	# Every other byte is unwatched, but for the entries.
	traps=$(nm app | grep -c ' t yes_')
	others=$(nm -S -t d false_claims.o | awk '$3 == "T" { sum += $2 - 1 } END { print sum }')
	expect_equal "$(grep -c ^unwatched trace)" $((others - traps))
}

# expect_named_later WHOLE STRIPPED [EMULATOR]: it gives the order that the symbols give, but for
# one function of the C runtime that has no unwind record.
expect_named_later() {
	orderfile record -o whole.trace ${3:+"$3"} "./$1" >plain
	expect_status 0 record --no-symbols ${3:+"$3"} "./$2"
	cmp stdout plain
	orderfile functions whole.trace | grep -vx call_weak_fn >expected
	# The tables also show the C runtime's functions that have no size.
	orderfile functions -b "$1" trace | grep -vE 'frame_dummy|tm_clones|global_dtors' >actual
	expect_same_file actual expected
}
