#!/bin/sh
# Coverage of clang, against nm reading the same symbol table.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need_trace hello containers
set -- -b "$CLANG/cc1" "$CLANG/hello.trace" "$CLANG/containers.trace"
orderfile coverage --format json -o baseline.json "$@"
table "Coverage of clang ($(jq .summary.functions baseline.json) functions, two traces)"

timed 5 nm -S -n "$CLANG/cc1"
nm_cpu=$CPU
figure "\`nm -S -n\`, CPU seconds" "$nm_cpu"
timed 5 orderfile coverage "$@"
figure 'Summary, CPU time against nm' "$(ratio "$CPU" "$nm_cpu")" '<=' 0.5
timed 5 orderfile coverage --format json "$@"
figure 'Full JSON, CPU time against nm' "$(ratio "$CPU" "$nm_cpu")" '<=' 3
figure 'Full JSON, peak MiB' "$MEMORY"
timed 1 orderfile coverage --baseline baseline.json --fail-on-regression "$@"
figure 'Comparison with a baseline, CPU time against nm' "$(ratio "$CPU" "$nm_cpu")"
figure 'Comparison with a baseline, peak MiB' "$MEMORY"
