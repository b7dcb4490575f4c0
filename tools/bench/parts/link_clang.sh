#!/bin/sh
# What `link` costs, beside the plain link of clang.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../linking.sh
. "$ROOT/tools/bench/linking.sh"

need_trace containers
RUNS=5 TRACE=$CLANG/containers.trace PAGE_SIZE=4K
orderfile generate "$TRACE" -o cc1.order 2>/dev/null
stale cc1.order >stale.order

table "Linking clang in the order of \`containers\`"
set -- clang++-19 "@$CLANG/link.rsp"
time_links lld 1.3 cc1.order "$@" -fuse-ld=lld
over_floor lld
time_links "lld with \`-s\`" 1.3 cc1.order "$@" -fuse-ld=lld -s

RUNS=1
time_links 'lld, a tenth to repair' '' stale.order "$@" -fuse-ld=lld
over_floor 'lld, a tenth to repair'
for linker in gold bfd; do
	time_links $linker '' cc1.order "$@" -fuse-ld=$linker
	over_floor $linker
done
