#!/bin/sh
# Our orders beside LLVM's on clang, each after a real link. The first run records for minutes.
# shellcheck disable=SC2046,SC2086
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

need_trace preprocess syntax hello debug arm containers
"$ROOT/tools/bench/clang/record-compilations" "$CLANG"
# Short paths without spaces, so that lists of them can be plain words.
ln -s "$CLANG" clang
three='clang/preprocess.trace clang/syntax.trace clang/hello.trace'
six="$three clang/debug.trace clang/arm.trace clang/containers.trace"
trained=$(printf '%s\n' clang/compilations/[0-9]*.trace | awk 'NR % 5')
held_out=$(printf '%s\n' clang/compilations/[0-9]*.trace | awk 'NR % 5 == 0')

# relink LINKER-OPTIONS: makes ./cc1.
relink() {
	clang++-19 -fuse-ld=lld @clang/link.rsp -o cc1 "-Wl,--no-warn-symbol-ordering,$1"
}

# score SYMBOL-FILE TRACE...: sets PAGES and AREA to their means over the floor's, at 16 KiB.
score() {
	relink "--symbol-ordering-file=$1"
	shift
	orderfile pages -b cc1 --page-size 16K --format json -o pages.json "$@" 2>/dev/null
	PAGES=$(ratio "$(jq '[.traces[] | .pages / .floor] | add / length' pages.json)" 1)
	AREA=$(ratio "$(jq '[.traces[] | .area / .floor_area] | add / length' pages.json)" 1)
}

generate() {
	orderfile generate --linker lld "$@"
}

# temporal_profile TRACE...: makes llvm.profdata, with the same first calls in LLVM's own format.
temporal_profile() {
	for trace; do
		orderfile functions --no-demangle "$trace" | awk '!seen[$0]++' | paste -s -d ,
	done >lists
	{
		printf ':ir\n:temporal_prof_traces\n%d\n%d\n' $# $#
		awk '{ print 1; print }' lists
		tr , '\n' <lists | awk '!seen[$0]++ { printf "\n%s\n0\n1\n1\n", $0 }'
	} >llvm.proftext
	llvm-profdata-19 merge --temporal-profile-trace-reservoir-size=$# \
		--temporal-profile-max-trace-length=1000000 llvm.proftext -o llvm.profdata
}

# few_traces LABEL TARGET TRACE...
few_traces() {
	label=$1 target=$2
	shift 2
	temporal_profile "$@"
	llvm-profdata-19 order llvm.profdata -o llvm.order
	score llvm.order $six
	figure "$label: \`llvm-profdata order\`" "$PAGES"
	generate "$@" -o ours.order
	score ours.order $six
	figure "$label: ours" "$PAGES" '<=' "$target"
	generate $(printf '%s\n' "$@" | tac) -o reversed.order
	cmp -s ours.order reversed.order || score reversed.order $six
	figure "$label: ours, arguments reversed" "$PAGES" '<=' "$target"
}

many_traces() {
	temporal_profile $trained
	timed 3 llvm-profdata-19 order llvm.profdata -o llvm.order
	score llvm.order $held_out
	llvm_pages=$PAGES llvm_area=$AREA llvm_cpu=$CPU
	timed 3 orderfile generate --linker lld $trained -o ours.order
	score ours.order $held_out
	figure "Pages over the floor: \`llvm-profdata order\`" "$llvm_pages"
	figure 'Pages over the floor: ours' "$PAGES" '<=' "$llvm_pages"
	figure "Area over the floor's: \`llvm-profdata order\`" "$llvm_area"
	figure "Area over the floor's: ours" "$AREA" '<=' "$llvm_area"
	figure "CPU time, with reading, over LLVM's $llvm_cpu s" "$(ratio "$CPU" "$llvm_cpu")" '<=' 1
}

# under_valgrind PROGRAM OPTION...: runs `containers`.
under_valgrind() {
	program=$1
	shift
	(cd clang && xargs valgrind -q "$@" "$program" <containers.args 2>/dev/null)
}

cache_misses() {
	under_valgrind "$1" --tool=cachegrind --cache-sim=yes --I1=32768,8,64 \
		--cachegrind-out-file="$scratch/misses"
	awk '$1 == "summary:" { print $3 }' misses
}

steady_state() {
	if [ ! -s clang/containers.callgrind ]; then
		under_valgrind ./cc1 --tool=callgrind --demangle=no --callgrind-out-file="$scratch/calls"
		mv calls clang/containers.callgrind
	fi
	[ -s clang/containers.misses ] || cache_misses ./cc1 >clang/containers.misses
	generate --call-graph -b clang/cc1 clang/containers.callgrind -o graph
	relink --call-graph-ordering-file=graph,--call-graph-profile-sort=hfsort
	hfsort=$(cache_misses "$scratch/cc1")
	generate --algorithm c3 -b clang/cc1 clang/containers.callgrind -o c3.order
	relink --symbol-ordering-file=c3.order
	c3=$(cache_misses "$scratch/cc1")
	figure "lld's hfsort over unordered" "$(ratio "$hfsort" "$(cat clang/containers.misses)")"
	figure "\`c3\` over lld's hfsort" "$(ratio "$c3" "$hfsort")" '<=' 1.02
}

table 'clang, six scenarios: mean pages of 16 KiB over the floor'
few_traces 'Trained on all six' 1.03 $six
few_traces 'Trained on preprocess, syntax, hello' 1.35 $three
table 'clang, 100 compilations, every fifth held out: means at 16 KiB on those'
many_traces
table "clang, \`containers\`: misses of a 32 KiB instruction cache, in cachegrind"
steady_state
