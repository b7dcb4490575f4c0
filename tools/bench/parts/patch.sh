#!/bin/sh
# Carrying an order file to another build: the speed of patch and diff, and what the repairs find.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../../../tests/support/drift.sh
. "$ROOT/tests/support/drift.sh"

need_trace containers
orderfile generate --linker lld "$CLANG/containers.trace" 2>/dev/null | grep -v '^#' |
	head -n 20000 >clang.order
# One name in twenty gets a suffix that is gone, and another gets one more parameter.
awk 'NR % 20 == 0 { $0 = $0 ".llvm." NR } NR % 20 == 10 { $0 = $0 "i" } 1' clang.order >drifted.order

table "Patching $(wc -l <clang.order) names for clang"
timed 7 nm -S -n "$CLANG/cc1"
nm_cpu=$CPU
figure "\`nm -S -n\`, CPU seconds" "$nm_cpu"
timed 7 orderfile patch clang.order "$CLANG/cc1"
figure "\`patch\`, CPU time against nm" "$(ratio "$CPU" "$nm_cpu")" '<=' 0.5
figure "\`patch\`, peak MiB" "$MEMORY"
timed 7 orderfile patch drifted.order "$CLANG/cc1"
figure 'With a tenth of the names to repair, against nm' "$(ratio "$CPU" "$nm_cpu")"
timed 3 orderfile patch --old-binary "$CLANG/cc1" clang.order "$CLANG/cc1"
figure "With \`--old-binary\`, against nm" "$(ratio "$CPU" "$nm_cpu")"

# diff_seconds LINES RUNS: the CPU time of one diff of two shuffled files that share 95% of their
# names. Short runs are timed several at once, as the clock counts in hundredths.
diff_seconds() {
	for side in 0 1; do
		awk -v lines="$1" -v side="$side" 'BEGIN {
			srand(side + 1)
			for (i = 0; i < lines; i++)
				printf "%.9f _ZN7project6module8fn%06dEPKcm\n", rand(), i + side * lines / 20
		}' | sort | cut -d ' ' -f 2 >"$side.order"
	done
	# shellcheck disable=SC2016
	timed 5 sh -c 'for _ in $(seq "$1"); do orderfile diff --format json 0.order 1.order; done' - "$2"
	ratio "$CPU" "$2"
}

table 'Comparing two shuffled order files'
small=$(diff_seconds 50000 10)
large=$(diff_seconds 500000 1)
figure '50,000 lines, CPU seconds' "$small"
figure '500,000 lines, CPU seconds' "$large"
figure 'Ten times the lines, CPU time ratio' "$(ratio "$large" "$small")" '<=' 15

# carry LABEL BUILD-COMMAND...
carry() (
	label=$1
	shift
	cd "$(mktemp -d -p .)"
	"$@"
	record_pair
	score old.order
	figure "$label: running functions placed without \`patch\`, %" "$PLACED"
	orderfile patch old.order new -o plain.order 2>/dev/null
	score plain.order
	figure "$label: with \`patch\`, %" "$PLACED" '>=' 98
	figure "$label: bytes listed over bytes that run" "$BYTES"
	orderfile patch --old-binary old old.order new -o exact.order 2>/dev/null
	score exact.order
	figure "$label: with \`--old-binary\`, %" "$PLACED" '>=' 98
	figure "$label: bytes with \`--old-binary\`" "$BYTES" '<=' 1.1
)

table 'An order recorded on one build, applied to another whose suffixes or hashes all changed'
carry 'gcc LTO' build_lto_pair gcc -flto
carry ThinLTO build_lto_pair clang -flto=thin -fuse-ld=lld
carry 'Rust, legacy names' build_rust_pair -O
carry 'Rust, v0 names' build_rust_pair -O -C symbol-mangling-version=v0
