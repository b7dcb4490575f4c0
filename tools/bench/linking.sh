# shellcheck shell=sh
# What the parts that time `link` share. Each sets RUNS, TRACE and PAGE_SIZE, and links to `out`.

# stale ORDER: the order, with a suffix that is gone on every tenth function.
stale() {
	awk 'BEGIN { RS = ""; FS = "\n" }
		{ for (i = 1; i <= NF; i++) print $i (NR % 10 || $i ~ /^#/ ? "" : ".llvm." NR); print "" }' "$1"
}

# time_links LABEL LIMIT ORDER COMMAND...: a row, whose limit may be empty. Plain and ordered links
# take turns, so that a change in the machine's load hits both. Neither finds an older output.
time_links() {
	label=$1 limit=$2 order=$3
	shift 3
	for _ in $(seq "$RUNS"); do
		rm -f out
		timed 1 "$@" -o out
		plain=$CPU
		rm out
		timed 1 orderfile link --order "$order" -- "$@" -o out
		ratio "$CPU" "$plain"
	done >ratios
	links=$(($(grep -c 'linking again' errors || true) + 1))
	# shellcheck disable=SC2086 # no limit is no argument
	figure "$label: CPU over that of the plain link ($plain s; links made: $links)" \
		"$(median <ratios)" ${limit:+'<='} $limit
}

# over_floor LABEL: a row for the pages that the traced run touches in `out`.
over_floor() {
	figure "$1: pages over the floor" "$(orderfile pages --format json --page-size "$PAGE_SIZE" \
		-b out "$TRACE" 2>/dev/null | jq '.traces[0] | (1000 * .pages / .floor | round) / 1000')" '<=' 1.03
}
