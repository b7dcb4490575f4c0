# shellcheck shell=sh
# Pairs of real builds, old and new, in which the same functions have other names, and a score for
# an order file that was carried from one to the other. The tests and the benchmark share them.

UNITS=24

# write_units VERSION: every unit has statics of the same three names. Their code differs from unit
# to unit, but often not in size. Each second unit runs, and none runs its `recover`.
write_units() {
	: >declarations.h
	: >calls.h
	for unit in $(seq "$UNITS"); do
		cat >"unit$unit.c" <<-EOF
			#define STATIC static __attribute__((noinline))
			extern volatile int sink;
			int version_$1_$unit;
			STATIC void step(int n) { $(seq -f "sink += n * $((unit + 300)) + %g;" $((unit % 5 + 1)) | tr -d '\n') }
			STATIC void recover(int n) { while (n--) sink ^= n + $((unit + 500)); }
			STATIC void finish(int n) { sink -= n ^ $((unit + 700)); if (sink == 1) recover(n); }
			void run$unit(int n) { step(n); finish(n); }
		EOF
		echo "void run$unit(int);" >>declarations.h
		echo "if (count > $((unit % 2))) run$unit(count + sink);" >>calls.h
	done
	cat >main.c <<-EOF
		#include "declarations.h"
		volatile int sink = 2;
		int main(int count, char **arguments) {
		#include "calls.h"
		return !arguments; }
	EOF
}

# build_lto_pair COMPILER FLAG...: the second build has an edit in every unit, which changes
# ThinLTO's hashes, and another link order, which changes the numbers of full LTO.
build_lto_pair() {
	write_units 1
	# shellcheck disable=SC2046
	"$@" -O2 -ffunction-sections main.c $(seq -f unit%g.c "$UNITS") -o old
	write_units 2
	# shellcheck disable=SC2046
	"$@" -O2 -ffunction-sections main.c $(seq -f unit%g.c "$UNITS" -1 1) -o new
}

# build_rust_pair FLAG...
build_rust_pair() {
	for build in old new; do
		rustc --edition 2021 --crate-name app -C metadata="$build" "$@" \
			"$ROOT/tests/programs/patch/generics.rs" -o "$build"
	done
}

# Leaves old.trace, old.order, and in `running` the addresses of what runs in the new build.
record_pair() {
	orderfile record -o old.trace -- ./old >/dev/null 2>&1
	orderfile generate old.trace -o old.order 2>/dev/null
	orderfile record -o new.trace -- ./new >/dev/null 2>&1
	orderfile functions --format json new.trace | jq -r '.functions[].address' >running
	nm -S -t d --defined-only new >new.symbols
}

# score ORDER: by nm's reading of a portable order file, sets PLACED to the percentage of the running
# functions that it lists, and BYTES to the bytes that it lists over theirs.
score() {
	scores=$(awk '
		FILENAME == ARGV[1] { runs[$1]; next }
		FILENAME == ARGV[2] { if (sub(/^\.text\./, "")) named[$0]; next }
		NF == 4 && $3 ~ /^[tTwW]$/ {
			address = sprintf("0x%x", $1)
			size[address] = $2
			if ($4 in named) listed[address]
		}
		END {
			for (address in runs) { count++; placed += address in listed; floor += size[address] }
			for (address in listed) bytes += size[address]
			printf "%.1f %.3f\n", 100 * placed / count, bytes / floor
		}' running "$1" new.symbols)
	PLACED=${scores% *}
	BYTES=${scores#* }
	export PLACED BYTES
}

# expect_score ORDER CONDITION, of `placed` and `bytes`
expect_score() {
	score "$1"
	awk -v placed="$PLACED" -v bytes="$BYTES" "BEGIN { exit !($2) }" ||
		fail "$1 places $PLACED% in $BYTES times the bytes; expected $2"
}

expect_order_to_carry_over() {
	record_pair
	expect_score old.order 'placed < 50'
	orderfile patch old.order new -o plain.order
	expect_score plain.order 'placed >= 98'
	orderfile patch --old-binary old old.order new -o exact.order
	expect_score exact.order 'placed >= 98 && bytes <= 1.1'
	orderfile generate -b new old.trace -o from-trace.order
	expect_score from-trace.order 'placed >= 98 && bytes <= 1.1'
	rm old
	orderfile generate -b new old.trace -o from-sizes.order
	expect_score from-sizes.order 'placed >= 98'
}
