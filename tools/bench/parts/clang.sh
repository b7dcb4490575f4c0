#!/bin/sh
# The main job on clang: the pages that it saves, and what each step costs beside `nm`.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need_trace hello
trace=$CLANG/hello.trace

# pages_of FIELD ARGUMENT...
pages_of() {
	field=$1
	shift
	orderfile pages --format json "$@" "$trace" 2>/dev/null | jq ".traces[0].$field"
}

orderfile generate "$trace" -o hello.order
orderfile link --order hello.order -- clang++-19 -fuse-ld=lld "@$CLANG/link.rsp" -o cc1.ordered >&2
floor=$(pages_of floor -b "$CLANG/cc1")
linked=$(pages_of pages -b cc1.ordered)
predicted=$(pages_of pages -b "$CLANG/cc1" --order hello.order)

table "clang, \`hello\`: pages of 4 KiB"
figure 'Floor' "$floor"
figure 'Unordered, over the floor' "$(ratio "$(pages_of pages -b "$CLANG/cc1")" "$floor")"
figure "After \`link\`, over the floor" "$(ratio "$linked" "$floor")" '<=' 1.03
error=$((predicted - linked))
figure "Error of \`pages --order\`, %" "$(ratio $((100 * ${error#-})) "$linked")" '<=' 2

timed 5 nm -S -n "$CLANG/cc1"
nm_cpu=$CPU nm_memory=$MEMORY
table "clang, \`hello\`: cost over that of \`nm -S -n\` ($nm_cpu s of CPU, $nm_memory MiB)"

# beside_nm LABEL ARGUMENT...
beside_nm() {
	label=$1
	shift
	timed 5 orderfile "$@"
	figure "\`$label\`: CPU" "$(ratio "$CPU" "$nm_cpu")" '<=' 0.5
	figure "\`$label\`: memory" "$(ratio "$MEMORY" "$nm_memory")" '<' 1
}

beside_nm generate generate "$trace"
beside_nm 'generate -b' generate -b "$CLANG/cc1" "$trace"
beside_nm check check hello.order cc1.ordered
beside_nm pages pages -b cc1.ordered "$trace"
beside_nm 'pages --order' pages -b "$CLANG/cc1" --order hello.order "$trace"
