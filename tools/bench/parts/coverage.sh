#!/bin/sh
# Coverage of clang, against nm reading the same symbol table.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need_trace hello containers
set -- -b "$CLANG/cc1" "$CLANG/hello.trace" "$CLANG/containers.trace"
# As of another build, so that every function has to be looked up by its name.
orderfile coverage --format json "$@" | sed 's/"build_id": "/&00/; s/"address": "0x/&1/' >baseline.json
table "Coverage of clang ($(jq .summary.functions baseline.json) functions, two traces)"

timed 5 nm -S -n "$CLANG/cc1"
nm_cpu=$CPU nm_memory=$MEMORY
figure "\`nm -S -n\`, CPU seconds" "$nm_cpu"
figure "\`nm -S -n\`, peak MiB" "$nm_memory"
timed 5 orderfile coverage "$@"
figure 'Summary, CPU time against nm' "$(ratio "$CPU" "$nm_cpu")" '<=' 0.5
timed 5 orderfile coverage --format json "$@"
figure 'Full JSON, CPU time against nm' "$(ratio "$CPU" "$nm_cpu")" '<=' 3
figure 'Full JSON, peak MiB' "$MEMORY"

# compare LABEL ARGUMENT...
compare() {
	label=$1
	shift
	timed 5 orderfile coverage --baseline baseline.json "$@"
	figure "$label, CPU time against nm" "$(ratio "$CPU" "$nm_cpu")" '<=' 2.5
	figure "$label, memory against nm" "$(ratio "$MEMORY" "$nm_memory")" '<=' 1
}

compare 'Comparison with a baseline' --fail-on-regression "$@"
compare 'The same with one trace, and so with regressions' -b "$CLANG/cc1" "$CLANG/hello.trace"
