#!/bin/sh
# Read-only data on clang's `hello`: what recording and linking it cost, and what a cold start gains.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need_clang
# Beside the workload, since the temporary directory may be in memory.
builds=$(mktemp -d "$CLANG/data.XXXXXX")
trap 'rm -rf "$scratch" "$builds"' EXIT
cd "$CLANG"
# shellcheck disable=SC2046 # the scenario's arguments are plain words
set -- $(cat hello.args)

timed 5 ./cc1 "$@"
run=$CPU
timed 5 orderfile record -o "$builds/plain.trace" -- ./cc1 "$@"
plain=$CPU
table "Read-only data of clang, \`hello\`"

# added_cost LABEL: of the command that was timed last.
added_cost() {
	figure "$1, over what plain recording adds ($plain s and $CPU s of CPU in all)" \
		"$(awk "BEGIN { printf \"%.3f\", ($CPU - $plain) / ($plain - $run) }")" '<=' 0.5
}

timed 5 orderfile record --data -o "$builds/data.trace" -- ./cc1 "$@"
added_cost "What \`--data\` adds"
gcc -O2 -pthread -o "$scratch/touch" "$ROOT/tests/programs/data/touch.c"
timed 5 "$scratch/touch" old-kernel exec orderfile record --data -o "$builds/old.trace" -- ./cc1 "$@"
added_cost 'The same with no userfaultfd'

orderfile generate "$builds/plain.trace" -o "$builds/code.order" 2>/dev/null
orderfile generate "$builds/data.trace" -o "$builds/data.order" 2>/dev/null
link='clang++-19 -fuse-ld=lld @link.rsp -Wl,-z,pack-relative-relocs'
# shellcheck disable=SC2086
{
	timed 3 $link -o "$builds/code"
	plain=$CPU plain_wall=$WALL
	timed 3 orderfile link --order "$builds/data.order" -- $link -o "$builds/data"
	orderfile link --order "$builds/code.order" -- $link -o "$builds/code" 2>/dev/null
}
figure "\`link\` over a plain link, CPU ($plain s to $CPU s)" "$(ratio "$CPU" "$plain")" '<=' 3
figure "The same, wall time ($plain_wall s to $WALL s)" "$(ratio "$WALL" "$plain_wall")" '<=' 3

orderfile record --data -o "$builds/again.trace" -- "$builds/data" "$@" 2>/dev/null
orderfile pages --format json --order "$builds/data.order" "$builds/data.trace" >"$scratch/before"
span=$(orderfile pages --format json "$builds/again.trace" | jq '.data.traces[0].span')
figure 'Pages of data touched' "$(jq '.data.traces[0].pages' "$scratch/before")"
figure 'Pages that they are spread over, unordered' "$(jq '.data.traces[0].span' "$scratch/before")"
figure "The same after \`link\`, against \`pages --order\`" "$span" '<=' \
	"$(jq .data.gathered_pages "$scratch/before")"

cp cc1 "$builds/unordered"
for build in code data; do
	orderfile measure --format json -o "$scratch/result" "$builds/unordered" "$builds/$build" -- "$@"
	label="with packed relocations and ordered $build"
	if [ "$build" = data ]; then
		measured 'Cold: MiB read, '"$label" .cold.bytes_read 1048576 '<=' 0.26
	else
		measured 'Cold: MiB read, '"$label" .cold.bytes_read 1048576
	fi
	measured 'Cold: wall time, ms' .cold.wall_seconds 0.001
	measured 'Warm: peak resident, MiB' .warm.resident_bytes 1048576
done
