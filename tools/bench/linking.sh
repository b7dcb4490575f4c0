# shellcheck shell=sh
# What the parts that time `link` share. Each sets TRACE and PAGE_SIZE, and links to `out`.

# stale ORDER: the order, with a suffix that is gone on every tenth function.
stale() {
	awk 'BEGIN { RS = ""; FS = "\n" }
		{ for (i = 1; i <= NF; i++) print $i (NR % 10 || $i ~ /^#/ ? "" : ".llvm." NR); print "" }' "$1"
}

# time_plain COMMAND...: sets `plain`. No timed link finds an older output.
time_plain() {
	rm -f out
	timed 1 "$@" -o out
	plain=$CPU
}

# time_ordered ORDER COMMAND...: prints the CPU time over that of the last plain link.
time_ordered() {
	order=$1
	shift
	rm -f out
	timed 1 orderfile link --order "$order" -- "$@" -o out
	ratio "$CPU" "$plain"
}

# cost LABEL [LIMIT]: a row for the median of the file `ratios`.
cost() {
	links=$(($(grep -c 'linking again' errors || true) + 1))
	figure "$1: CPU over that of the plain link ($plain s; links made: $links)" \
		"$(median <ratios)" ${2:+'<=' "$2"}
}

# over_floor LABEL: a row for the pages that the traced run touches in `out`.
over_floor() {
	figure "$1: pages over the floor" "$(orderfile pages --format json --page-size "$PAGE_SIZE" \
		-b out "$TRACE" 2>/dev/null | jq '.traces[0] | (1000 * .pages / .floor | round) / 1000')" '<=' 1.03
}
