#!/bin/sh
# Real starts of clang's `hello`, before and after an order made from `hello` and `containers`.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need_trace hello containers
# Beside the workload, since the temporary directory may be in memory.
builds=$(mktemp -d "$CLANG/cold.XXXXXX")
trap 'rm -rf "$scratch" "$builds"' EXIT
cd "$CLANG"
orderfile generate hello.trace containers.trace --linker lld -o "$builds/order" 2>/dev/null
cp cc1 "$builds/unordered"

# compare OUTPUT LINK_OPTION...
compare() {
	output=$builds/$1
	shift
	clang++-19 -fuse-ld=lld @link.rsp -o "$output" "$@" \
		-Wl,--no-warn-symbol-ordering,--symbol-ordering-file="$builds/order"
	xargs orderfile measure --format json -o "$scratch/result" "$builds/unordered" "$output" -- \
		<hello.args
}

table "Starts of clang on hello, by \`measure\`"
compare ordered
measured 'Cold: MiB read' .cold.bytes_read 1048576 '<=' 0.5
measured 'Cold: major faults' .cold.major_faults 1 '<=' 0.25
measured 'Cold: wall time, ms' .cold.wall_seconds 0.001
measured 'Warm: wall time, ms' .warm.wall_seconds 0.001
measured 'Warm: peak resident, MiB' .warm.resident_bytes 1048576
compare packed -Wl,-z,pack-relative-relocs
measured 'Cold, with packed relocations too: MiB read' .cold.bytes_read 1048576
