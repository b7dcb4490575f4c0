#!/bin/sh
# What `link` costs when the link generates the code. The program is orderfile itself.
# Operands pick among thin_lto, full_lto and gcc_lto.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../linking.sh
. "$ROOT/tools/bench/linking.sh"

# The program is small, so at 4 KiB one page is several percent of its floor.
TRACE=run.trace PAGE_SIZE=512

# compile NAME ARCHIVER COMPILER FLAG...: makes the objects, and NAME.rsp with all that is linked.
compile() {
	name=$1 archiver=$2 compiler=$3
	shift 3
	make -s -C "$ROOT" -j "$(nproc)" BUILD="$PWD/$name" CC="$compiler" AR="$archiver" CFLAGS="$*" \
		LINK="echo >$PWD/$name.rsp" "$PWD/$name/bin/orderfile" >&2
}

# record COMMAND...: times the plain link, and makes the orders from a run of its output.
record() {
	time_plain "$@"
	mv out unordered
	orderfile record -o input.trace -- ./unordered --help >/dev/null
	orderfile record -o "$TRACE" -- ./unordered report -o report.html input.trace >&2
	orderfile generate "$TRACE" -o fresh.order
	stale fresh.order >stale.order
}

thin_lto() {
	set -- clang-19 -O2 -flto=thin
	compile thin llvm-ar-19 "$@"
	set -- "$@" -fuse-ld=lld @thin.rsp
	record "$@"
	time_ordered fresh.order "$@" >ratios
	cost ThinLTO 1.15
	over_floor ThinLTO
	time_ordered stale.order "$@" >ratios
	cost 'ThinLTO, a tenth to repair' 1.3
	over_floor 'ThinLTO, a tenth to repair'
	time_plain "$@" -s
	time_ordered fresh.order "$@" -s >ratios
	cost "ThinLTO with \`-s\`" 1.15
}

full_lto() {
	set -- clang-19 -O2 -flto=full
	compile full llvm-ar-19 "$@"
	set -- "$@" -fuse-ld=lld @full.rsp
	record "$@"
	time_ordered fresh.order "$@" >ratios
	cost 'Full LTO'
	over_floor 'Full LTO'
}

gcc_lto() {
	set -- gcc -O2 -flto -ffunction-sections
	compile gcc gcc-ar "$@"
	set -- "$@" @gcc.rsp
	record "$@"
	time_ordered fresh.order "$@" >ratios
	cost "gcc's LTO, with GNU ld"
	over_floor "gcc's LTO"
	time_ordered stale.order "$@" >ratios
	cost "gcc's LTO, a tenth to repair"
}

table 'Linking with LTO'
[ $# -gt 0 ] || set -- thin_lto full_lto gcc_lto
for kind; do
	"$kind"
done
