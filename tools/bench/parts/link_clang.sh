#!/bin/sh
# What `link` costs, beside the plain link of clang.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../linking.sh
. "$ROOT/tools/bench/linking.sh"

need_trace containers
TRACE=$CLANG/containers.trace PAGE_SIZE=4K
orderfile generate "$TRACE" -o cc1.order 2>/dev/null
stale cc1.order >stale.order

# take_turns RUNS ORDER FLAG...: so that a change in the machine's load hits both kinds of link.
take_turns() {
	runs=$1 turn_order=$2
	shift 2
	for _ in $(seq "$runs"); do
		time_plain clang++-19 "@$CLANG/link.rsp" "$@"
		time_ordered "$turn_order" clang++-19 "@$CLANG/link.rsp" "$@"
	done >ratios
}

table "Linking clang in the order of \`containers\`"
# One pair of links this short can be off by a fifth.
take_turns 11 cc1.order -fuse-ld=lld
cost lld 1.3
over_floor lld
take_turns 11 cc1.order -fuse-ld=lld -s
cost "lld with \`-s\`" 1.3
take_turns 1 stale.order -fuse-ld=lld
cost 'lld, a tenth to repair'
over_floor 'lld, a tenth to repair'
for linker in gold bfd; do
	take_turns 1 cc1.order -fuse-ld=$linker
	cost $linker
	over_floor $linker
done
