# shellcheck shell=sh
# What the parts of the benchmark share. A part runs in an empty directory that is removed at its end.
set -eu

ROOT=$(cd "$(dirname "$0")/../../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
CLANG=${BENCH_CLANG:-$BUILD/bench/clang}
PATH=$BUILD/bin:$PATH
LC_ALL=C
export ROOT BUILD CLANG PATH LC_ALL
unset CC CFLAGS MAKEFLAGS MFLAGS MAKELEVEL

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Links clang in $CLANG, unless it is there, with a SCENARIO.args file for each scenario.
need_clang() {
	[ -x "$CLANG/cc1" ] || "$ROOT/tools/bench/clang/prepare" "$CLANG" >&2
}

# need_trace SCENARIO...: records $CLANG/SCENARIO.trace, unless it is there.
need_trace() {
	need_clang
	for scenario; do
		[ -s "$CLANG/$scenario.trace" ] ||
			(cd "$CLANG" && xargs orderfile record -o "$scenario.trace" -- ./cc1 \
				<"$scenario.args") >&2
	done
}

median() {
	sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

# timed RUNS COMMAND...: sets CPU and WALL (seconds) and MEMORY (MiB) to the medians of that many
# runs. The command's output is dropped, and it must succeed.
timed() {
	timed_runs=$1
	shift
	: >"$scratch/times"
	for _ in $(seq "$timed_runs"); do
		/usr/bin/time -a -o "$scratch/times" -f '%U %S %e %M' "$@" >/dev/null \
			2>"$scratch/errors" || { cat "$scratch/errors" >&2; exit 1; }
	done
	CPU=$(awk '{ print $1 + $2 }' "$scratch/times" | median)
	WALL=$(awk '{ print $3 }' "$scratch/times" | median)
	MEMORY=$(awk '{ print int($4 / 1024 + 0.5) }' "$scratch/times" | median)
	export CPU WALL MEMORY
}

# ratio A B: A divided by B.
ratio() {
	awk -v a="$1" -v b="$2" 'BEGIN { printf "%.3f\n", a / b }'
}

# table TITLE: starts a table for figure().
table() {
	printf '\n### %s\n\n| Figure | Measured | Target | Met |\n|---|---|---|---|\n' "$1"
}

# figure LABEL VALUE ['<=' or '>=' LIMIT]: a row. A missed target is shown, and ends nothing.
figure() {
	if [ $# -eq 2 ]; then
		echo "| $1 | $2 | | |"
	else
		echo "| $1 | $2 | $3 $4 | $(awk "BEGIN { print ($2 $3 $4) ? \"yes\" : \"**no**\" }") |"
	fi
}

# measured LABEL FIGURE SCALE [TARGET...]: a row from the JSON of `measure` in $scratch/result.
measured() {
	measured_label=$1 figure=$2 scale=$3
	shift 3
	values=$(jq -r "$figure | [.before.median, .after.median] |
		map(. / $scale | round | tostring) | join(\" to \")" "$scratch/result")
	share=$(jq "$figure | .after.median / .before.median" "$scratch/result")
	figure "$measured_label ($values), over unordered" "$(ratio "$share" 1)" "$@"
}
