# shellcheck shell=sh
# Coverage by source function, against what an instrumented and unoptimised build says.
# Each *_functions prints a line for each function: FILE:WHICH, a tab, and 1 if it ran or else 0.
# WHICH is the name for C, where one macro call may define several, and otherwise the line.

# gcov_functions name|line DIRECTORY: from the .gcda files there.
gcov_functions() {
	gcov --json-format --stdout "$2"/*.gcda 2>/dev/null | jq -r --arg by "$1" '
		.files[] | (.file | sub(".*/"; "")) as $file | .functions[] |
		"\($file):\(if $by == "name" then .name else .start_line end)\t\(.execution_count > 0)"' |
		join_instances
}

# llvm_cov_functions PROGRAM PROFDATA
llvm_cov_functions() {
	"${LLVM_COV:-llvm-cov}" export "$1" --instr-profile "$2" | jq -r '.data[0].functions[] |
		"\(.filenames[0] | sub(".*/"; "")):\(.regions[0][0])\t\(.count > 0)"' | join_instances
}

# our_functions name|line OPTION...
our_functions() {
	our_key=$1
	shift
	orderfile coverage --unit source --format json "$@" | jq -r --arg by "$our_key" '.functions[] |
		select(.file) | "\(.file | sub(".*/"; "")):\(.[$by])\t\(.covered == true)"' |
		join_instances
}

join_instances() {
	awk -F '\t' '{ ran[$1] += $2 == "true" } END { for (key in ran) print key "\t" (ran[key] > 0) }' |
		sort
}

# compare_with_oracle ORACLE OURS: sets RAN, the number that the oracle saw run; FOUND, the
# percentage of those that we call run; and WRONG, the percentage of those we call run that did not.
# The oracle knows nothing of code that was not instrumented, so that is in neither.
compare_with_oracle() {
	read -r RAN FOUND WRONG <<-EOF
		$(awk -F '\t' 'NR == FNR { oracle[$1] = $2; ran += $2; next }
			$2 && $1 in oracle { found += oracle[$1]; claimed++ }
			END { printf "%d %.1f %.2f", ran, 100 * found / ran, 100 - 100 * found / claimed }' "$1" "$2")
	EOF
	export RAN FOUND WRONG
}
