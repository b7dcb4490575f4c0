# shellcheck shell=sh
# Coverage by source function, against what an instrumented and unoptimised build says.
# Each *_functions prints a line for each function: a key, a tab, and 1 if it ran or else 0. The key
# is FILE:NAME for C, where one macro call may define several, and otherwise DIRECTORY/FILE:LINE.

# shellcheck disable=SC2016
KEY='def key($by; $file; $name; $line): ($file | split("/")) as $parts |
	if $by == "name" then "\($parts[-1]):\($name)" else "\($parts[-2:] | join("/")):\($line)" end;'

# gcov_functions name|line DIRECTORY [PREFIX]: from the .gcda files there, for sources under PREFIX.
gcov_functions() {
	gcov --json-format --stdout "$2"/*.gcda 2>/dev/null | jq -r --arg by "$1" --arg prefix "${3:-}" \
		"$KEY"'.files[] | .file as $file | select($file | startswith($prefix)) | .functions[] |
		"\(key($by; $file; .name; .start_line))\t\(.execution_count > 0)"' | join_instances
}

# llvm_cov_functions PROGRAM PROFDATA
llvm_cov_functions() {
	"${LLVM_COV:-llvm-cov}" export "$1" --instr-profile "$2" | jq -r "$KEY"'.data[0].functions[] |
		"\(key("line"; .filenames[0]; .name; .regions[0][0]))\t\(.count > 0)"' | join_instances
}

# our_functions name|line TRACE
our_functions() {
	orderfile coverage --unit source --format json "$2" | jq -r --arg by "$1" "$KEY"'.functions[] |
		select(.file) | "\(key($by; .file; .name; .line))\t\(.covered == true)"' | join_instances
}

join_instances() {
	awk -F '\t' '{ ran[$1] += $2 == "true" } END { for (key in ran) print key "\t" (ran[key] > 0) }' |
		sort
}

# compare_with_oracle ORACLE OURS: sets RAN, the number that the oracle saw run, and three
# percentages. Of those, we call FOUND run and have no row for ABSENT. Of those that we call run,
# WRONG did not. The oracle knows nothing of code that was not instrumented, so that is left out.
compare_with_oracle() {
	read -r RAN FOUND ABSENT WRONG <<-EOF
		$(awk -F '\t' 'NR == FNR { oracle[$1] = $2; ran += $2; next }
			$1 in oracle { present += oracle[$1]; found += $2 && oracle[$1]; claimed += $2 }
			END { printf "%d %.1f %.1f %.2f", ran, 100 * found / ran, 100 - 100 * present / ran,
				100 - 100 * found / claimed }' "$1" "$2")
	EOF
	export RAN FOUND ABSENT WRONG
}
