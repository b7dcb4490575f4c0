# shellcheck shell=sh
# The programs of the coverage tests, and what other tools say about them.

# shellcheck source=oracles.sh
. "$ROOT/tests/support/oracles.sh"

SOURCES=$PROGRAMS/coverage

# build_c OUTPUT COMPILER [FLAG...]
build_c() {
	built=$1 compiler=$2
	shift 2
	"$compiler" -O2 "$@" "$SOURCES/app.c" "$SOURCES/lib/parse.c" -o "$built"
}

# build_cxx OUTPUT COMPILER [FLAG...]
build_cxx() {
	built=$1 compiler=$2
	shift 2
	"$compiler" -O2 "$@" "$SOURCES/widgets.cc" -o "$built"
}

# trace_of MODULE NAME...: prints a trace in which these functions ran, with no build id.
trace_of() {
	printf '%s\n' 'orderfile-trace 1 completed' \
		"run test ${RUN_CONTENT:-order,complete} none none 1" "module 0 $1 - -" 'loaded 0'
	shift
	symbol=0
	for name; do
		printf '%s\n' "symbol $symbol 0 function - 0 whole - $name" "first 0 $symbol"
		symbol=$((symbol + 1))
	done
	echo "end $((3 + 2 * symbol))"
}

# coverage_json BINARY [OPTION...]: its coverage, if only main had run.
coverage_json() {
	trace_of "$1" main | orderfile coverage --format json -b "$@" -
}

# dwarfdump_positions BINARY: ADDRESS FILE:LINE for each definition that has code.
dwarfdump_positions() {
	llvm-dwarfdump --debug-info "$1" | awk '
		function hex(text) { sub(/^.*0x0*/, "0x", text); sub(/[^0-9a-fx].*/, "", text); return text }
		function inherited(table, at) {
			while (!(at in table) && at in origin) at = origin[at]
			return at in table ? table[at] : ""
		}
		/^0x/ { entry = hex($1); is_function = $2 == "DW_TAG_subprogram" }
		!is_function { next }
		$1 == "DW_AT_decl_file" { split($0, quoted, "\""); file[entry] = quoted[2] }
		$1 == "DW_AT_decl_line" { line[entry] = substr($2, 2) + 0 }
		$1 == "DW_AT_specification" || $1 == "DW_AT_abstract_origin" { origin[entry] = hex($2) }
		$1 == "DW_AT_low_pc" { owner[hex($2)] = entry }
		$1 ~ /^\[0x/ && $2 ~ /^0x[0-9a-f]*\)+$/ { owner[hex($1)] = entry }
		END {
			for (address in owner)
				if (inherited(line, owner[address]))
					print address, inherited(file, owner[address]), inherited(line, owner[address])
		}' | while read -r address file line; do
		echo "$address $(realpath -ms "$file"):$line"
	done | sort
}

# expect_positions_agree BINARY [TWIN]: each function is where llvm-dwarfdump has it in TWIN, a
# copy that it can read. Of the rest, only the C library's may lack a position.
expect_positions_agree() {
	expect_status 0 coverage_json "$1"
	expect_no_text stderr warning
	jq -r '.functions[] | "\(.address) \(.file):\(.line)"' stdout | sort >actual
	function_addresses "${2:-$1}" >addresses
	dwarfdump_positions "${2:-$1}" | join addresses - >expected
	[ "$(wc -l <expected)" -ge 10 ] || fail "$1: llvm-dwarfdump shows too few functions"
	cut -d ' ' -f 1 expected | join - actual >compared
	expect_same_file compared expected
	expect_json stdout '[.functions[] | select(.file == null) | .name] -
		["_start", "_dl_relocate_static_pie", "call_weak_fn", "__clang_call_terminate"] == []'
	expect_json stdout 'any(.functions[]; .file != null and (.file | test("\\.hh?$")))'
}

# expect_names PATH 'NAME...': of that list in the JSON on standard output.
expect_names() {
	expect_equal "$(jq -r "[$1[].name] | join(\" \")" stdout)" "$2"
}

# expect_rows CONDITION 'NAME...': the functions, sorted, for which the jq condition holds.
expect_rows() {
	expect_equal "$(jq -r "[.functions[] | select($1).name] | sort | join(\" \")" stdout)" "$2"
}

# build_host: `host`, which calls `entry` in each plugin that it is given, with one.so and two.so.
build_host() {
	echo '#include <dlfcn.h>
		int main(int count, char **words) {
			while (--count) ((int (*)(void))dlsym(dlopen(words[count], RTLD_NOW), "entry"))();
		}' >host.c
	gcc -g host.c -o host
	for plugin in one two; do
		printf 'int %s_work(void) { return 0; }\nint entry(void) { return %s_work(); }\n' \
			$plugin $plugin >$plugin.c
		gcc -g -shared -fPIC $plugin.c -o $plugin.so
	done
}

# release MODULE 'NAME...' 'NAME THAT RAN...': makes a listing called MODULE, and MODULE.trace.
release() {
	echo "$2" | xargs -n 1 | awk '{ printf "%08x 00000010 T %s\n", 4096 + 16 * NR, $1 }' >"$1"
	# shellcheck disable=SC2086
	trace_of "$PWD/$1" $3 >"$1.trace"
}
