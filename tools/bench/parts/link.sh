#!/bin/sh
# What `link` costs, beside the plain link of clang.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need_trace hello containers
orderfile generate "$CLANG/hello.trace" "$CLANG/containers.trace" -o cc1.order 2>/dev/null
set -- clang++-19 -fuse-ld=lld "@$CLANG/link.rsp" -o cc1

table 'Linking clang with lld'
timed 1 "$@"
plain=$CPU
timed 1 orderfile link --max-misplaced 0 --order cc1.order -- "$@"
figure "CPU time of \`link\`, over that of the plain link" "$(ratio "$CPU" "$plain")"
