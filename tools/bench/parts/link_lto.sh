#!/bin/sh
# What `link` costs when the link generates the code. The program is orderfile itself.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../linking.sh
. "$ROOT/tools/bench/linking.sh"

need_trace hello
# The program is small, so at 4 KiB one page is several percent of its floor.
RUNS=1 TRACE=run.trace PAGE_SIZE=512

# compile NAME ARCHIVER COMPILER FLAG...: makes the objects, and NAME.rsp with all that is linked.
compile() {
	name=$1 archiver=$2 compiler=$3
	shift 3
	make -s -C "$ROOT" -j "$(nproc)" BUILD="$PWD/$name" CC="$compiler" AR="$archiver" CFLAGS="$*" \
		LINK="echo >$PWD/$name.rsp" "$PWD/$name/bin/orderfile" >&2
}

# record COMMAND...: makes the orders from a run of what it links.
record() {
	"$@" -o unordered
	orderfile record -o "$TRACE" -- ./unordered report -o report.html "$CLANG/hello.trace" >&2
	orderfile generate "$TRACE" -o fresh.order
	stale fresh.order >stale.order
}

table 'Linking with LTO'
set -- clang-19 -O2 -flto=thin
compile thin llvm-ar-19 "$@"
set -- "$@" -fuse-ld=lld @thin.rsp
record "$@"
time_links ThinLTO 1.15 fresh.order "$@"
over_floor ThinLTO
time_links 'ThinLTO, a tenth to repair' 1.3 stale.order "$@"
over_floor 'ThinLTO, a tenth to repair'
time_links "ThinLTO with \`-s\`" 1.15 fresh.order "$@" -s

set -- clang-19 -O2 -flto=full
compile full llvm-ar-19 "$@"
set -- "$@" -fuse-ld=lld @full.rsp
record "$@"
time_links 'Full LTO' '' fresh.order "$@"
over_floor 'Full LTO'

set -- gcc -O2 -flto -ffunction-sections
compile gcc gcc-ar "$@"
set -- "$@" @gcc.rsp
record "$@"
time_links "gcc's LTO, with GNU ld" '' fresh.order "$@"
over_floor "gcc's LTO"
time_links "gcc's LTO, a tenth to repair" '' stale.order "$@"
