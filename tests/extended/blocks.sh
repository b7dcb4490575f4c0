#!/bin/sh
# Basic blocks, from the recording to the check, with clang 19.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/oracles.sh
. "$ROOT/tests/support/oracles.sh"
# shellcheck source=../support/blocks.sh
. "$ROOT/tests/support/blocks.sh"

setup_suite() {
	copy_sources
	cxx -fbasic-block-address-map -fuse-ld=lld main.cc sub/other.cc -o mapped
	cxx -flto=thin -c main.cc sub/other.cc
	cxx -flto=thin -fuse-ld=lld -Wl,--lto-basic-block-address-map main.o other.o -o thin
	train ./mapped a
}

copy_suite() {
	cp -R "$SUITE/." .
}

test_recorded_blocks_are_those_that_ran() {
	copy_suite
	expect_blocks_as_executed "$PWD/mapped" a
	expect_blocks_as_executed "$PWD/thin" d e f
	expect_text trace 'watched 0 blocks'
	orderfile functions trace >with
	orderfile record -o trace ./thin d e f >printed
	orderfile functions trace >without
	expect_same_file with without
}

test_blocks_of_a_split_binary_and_beside_inlined_copies() {
	copy_suite
	split_app -gdwarf-4 -fuse-ld=lld main.cc sub/other.cc
	expect_blocks_as_executed "$PWD/app" a b c d e f
	orderfile record --blocks --inlined -o both ./app a b c d e f >printed
	recorded_blocks both >actual
	expect_same_file actual expected
}

test_threads_and_children_keep_their_blocks() {
	clang-19 -O2 -pthread -fbasic-block-address-map -x c - -o racing <<-'END'
		#include <pthread.h>
		#include <sys/wait.h>
		#include <unistd.h>
		volatile long sink;
		#define STEP(n) if ((long)which == n) sink = getpid() + n;
		void *work(void *which) { STEP(0) STEP(1) STEP(2) STEP(3) STEP(4) return 0; }
		int main(void) {
			pthread_t threads[4];
			if (!fork()) _exit(work((void *)4) != 0);
			for (long i = 0; i < 4; i++) pthread_create(&threads[i], 0, work, (void *)i);
			for (long i = 0; i < 4; i++) pthread_join(threads[i], 0);
			wait(0);
		}
	END
	orderfile record --blocks -o trace ./racing
	address=$(nm racing | sed -n 's/^0*\(.*\) T work$/0x\1/p')
	# With every value tried, each of its blocks runs in some thread or in the child.
	size=$(nm -S -t d racing | awk '$4 == "work" { print $2 + 0 }')
	mapped_blocks racing | awk -v start=$((address)) -v size="$size" "$HEX"'
		hex($1) >= start && hex($1) < start + size' >expected
	[ "$(wc -l <expected)" -ge 3 ] || fail 'work has too few blocks'
	recorded_blocks trace | comm -13 - expected >missed
	expect_empty missed
}

test_a_program_without_a_map_is_not_run() {
	echo 'int puts(const char *); int main(void) { puts("ran"); }' >main.c
	clang-19 main.c -o by-clang
	expect_status 125 orderfile record --blocks ./by-clang
	expect_text stderr -fbasic-block-address-map --lto-basic-block-address-map
	expect_no_text stderr gcc
	expect_empty stdout
	gcc main.c -o by-gcc
	expect_status 125 orderfile record --blocks ./by-gcc
	expect_text stderr 'gcc, which built it, cannot write one'

	orderfile record -o trace ./by-gcc
	expect_status 2 orderfile generate trace -o order --blocks-output blocks
	expect_text stderr 'record with --blocks'
	[ ! -e order ] && [ ! -e blocks ]
}

test_a_map_that_does_not_fit_sets_no_trap() {
	copy_suite
	offset=$(readelf -SW mapped | awk '/llvm_bb_addr_map/ { print "0x" $(NF - 6) }')
	# The size of the first block, after version, features, address, count, id and offset.
	printf '\177' | dd of=mapped bs=1 seek=$((offset + 13)) conv=notrunc
	expect_status 0 orderfile record --blocks -o trace ./mapped a b c d e f g
	expect_text stderr 'does not fit 1 of its functions'
	./thin a b c d e f g >expected
	expect_same_file stdout expected
	printf '\143' | dd of=mapped bs=1 seek=$((offset)) conv=notrunc
	expect_status 125 orderfile record --blocks ./mapped
	expect_text stderr 'version 99'
}

test_each_linker_without_lto() {
	copy_suite
	cxx -fbasic-block-address-map -fbasic-block-sections=list=blocks -c main.cc sub/other.cc
	for linker in lld bfd gold; do
		expect_status 0 split_app -fuse-ld=$linker main.o other.o
		expect_no_text stderr 'linking again'
		expect_same_behaviour ./mapped ./app
		expect_status 0 orderfile check --blocks blocks --format json order app
		expect_json stdout '.passed and .blocks.passed and .blocks.split >= 5'
	done
	expect_nothing_cold_runs "$PWD/app" a
}

test_thin_lto_past_the_users_cache() {
	copy_suite
	set -- -flto=thin -fuse-ld=lld -Wl,--thinlto-cache-dir=cache main.o other.o
	cxx "$@" -Wl,--lto-basic-block-address-map -o before
	train ./before b e
	ls cache >cached
	split_app "$@"
	expect_nothing_cold_runs "$PWD/app" b e
	expect_same_behaviour ./before ./app
	find cache -type f -newer cached >added
	expect_empty added
	split_app "$@" -s
	expect_same_behaviour ./before ./app
}

test_folded_and_dropped_functions() {
	cat >main.c <<-'END'
		int puts(const char *);
		#define TWIN(name) __attribute__((noinline)) int name(int n) \
			{ if (n > 3) return puts("many") + puts("more"); return n * 7; }
		TWIN(one) TWIN(other)
		int dropped(int n) { return n ? puts("x") : 9; }
		int main(int count, char **arguments) { return one(count) != other(count); }
	END
	CLANG_CXX=clang-19
	for linker in bfd lld; do
		set -- -fuse-ld=$linker -Wl,--gc-sections main.c
		[ $linker = bfd ] || set -- "$@" -Wl,--icf=all
		cxx -fbasic-block-address-map "$@" -o before
		train ./before
		split_app "$@" -Wl,--dependency-file=app.d
		nm app >symbols
		expect_text symbols one.cold
		expect_no_text app.d blocks
		./app 2 3 4 >printed
		expect_lines printed many more many more
	done
	expect_text blocks 'f one other'
}

test_full_lto_through_the_plugin() {
	copy_sources
	cxx -flto -c main.cc sub/other.cc
	cxx -flto -fuse-ld=bfd -Wl,-plugin-opt=-basic-block-address-map main.o other.o -o before
	train ./before a
	split_app -flto -fuse-ld=bfd main.o other.o
	expect_nothing_cold_runs "$PWD/app" a
	expect_same_behaviour ./before ./app
}

test_same_named_statics() {
	copy_suite
	expect_equal "$(grep -c '^f _ZL6helperi$' blocks) $(grep -c '^m ' blocks || :)" '1 0'
	cxx -g1 -gdwarf-4 -fbasic-block-address-map -fuse-ld=lld main.cc ./sub/other.cc -o described
	train ./described c
	expect_equal "$(grep -c '^f _ZL6helperi$' blocks) $(grep -c '^m ' blocks)" '2 2'
	split_app -g1 -gdwarf-4 -fuse-ld=lld main.cc ./sub/other.cc
	expect_equal "$(nm app | grep -c ' _ZL6helperi.cold$')" 2
	expect_nothing_cold_runs "$PWD/app" c
	expect_status 1 split_app -fuse-ld=lld main.cc ./sub/other.cc
	expect_text stderr 'not split as the list says' '-g flags'
}

test_a_list_from_other_code_is_refused() {
	copy_suite
	echo 'an older output' >app
	expect_status 1 split_app -DCHANGED -fuse-ld=lld main.cc sub/other.cc
	expect_text stderr 'made from other code' 'helper(int)'
	expect_no_text stderr 'linking again'
	expect_lines app 'an older output'

	cxx -DCHANGED -fbasic-block-address-map -fuse-ld=lld main.cc sub/other.cc -o changed
	expect_status 2 orderfile generate -b changed trace -o new-order --blocks-output new-blocks
	expect_text stderr 'is not the build whose blocks were recorded'
	expect_status 2 orderfile pages -b changed --order order --blocks blocks trace
	expect_text stderr 'was made from other code'
}

test_check_fails_without_the_split() {
	copy_suite
	cxx -fbasic-block-address-map -c main.cc
	cxx -fbasic-block-address-map -fbasic-block-sections=list=blocks -c sub/other.cc
	expect_status 1 split_app -fuse-ld=lld main.o other.o
	[ ! -e app ]
	orderfile link --order order -- clang++-19 -fuse-ld=lld main.o other.o -o half
	expect_status 0 orderfile check order half
	expect_status 1 orderfile check --blocks blocks --format json order half
	expect_json stdout '(.passed | not) and ([.blocks.problems[].kind] | unique) == ["not-split"]'

	split_app -fuse-ld=lld main.cc sub/other.cc
	objcopy -R .llvm_bb_addr_map app bare
	expect_status 1 orderfile check --blocks blocks order bare
	expect_text stderr 'not in a block map'

	orderfile generate --linker lld trace | sed 's/^main$/main\nmain.cold/' >symbols
	cxx -fbasic-block-address-map -fbasic-block-sections=list=blocks -fuse-ld=lld main.cc \
		sub/other.cc -Wl,--symbol-ordering-file,symbols -o mixed
	expect_status 1 orderfile check --blocks blocks order mixed
	expect_text stderr 'cold part among the ordered code'
}

test_lists_as_they_are_saved() {
	copy_suite
	split_app -fuse-ld=lld main.cc sub/other.cc
	mv blocks clean
	{ printf '\357\273\277' && sed 's/ /  /g; s/$/ \r/' clean; } | head -c -1 >blocks
	expect_status 0 split_app -fuse-ld=lld main.cc sub/other.cc
	head -n -4 clean >blocks
	expect_status 2 orderfile check --blocks blocks order app
	expect_text stderr 'cut short'
	grep -v '^#' clean >blocks
	expect_status 2 orderfile check --blocks blocks order app
	expect_text stderr "blocks:2: this is not a block list of orderfile's"
}

# The file is from a program in assembler, so that no compiler changes what its digest is of.
test_a_stored_list_stays_valid() {
	clang-19 -nostdlib -static -Wl,--entry=0 -fuse-ld=lld "$PROGRAMS/blocks/stored.s" -o app
	echo work >order
	expect_status 0 orderfile check --blocks "$ROOT/tests/data/list-1.blocks" --format json order app
	expect_json stdout '.blocks.split == 1 and .blocks.cold_bytes == 5'
}

test_several_runs_and_a_holdout() {
	copy_suite
	orderfile record --blocks -o d.trace ./mapped d >printed
	orderfile record --blocks -o e.trace ./mapped e >printed
	expect_status 0 orderfile generate --holdout 1 trace d.trace e.trace -o order --blocks-output held
	grep -q '^orderfile: 2 trained runs.* 0 of [0-9]* blocks run in cold parts, and 0 places' stderr
	grep -q '^orderfile: 1 held-out run.* [1-9][0-9]* of [0-9]* blocks run in cold' stderr
	orderfile generate trace d.trace -o order --blocks-output blocks
	expect_same_file held blocks
	split_app -fuse-ld=lld main.cc sub/other.cc
	expect_nothing_cold_runs "$PWD/app" a d

	orderfile record -o coarse.trace ./mapped e >printed
	expect_status 0 orderfile generate trace coarse.trace -o order --blocks-output blocks
	expect_text stderr 'the functions of 1 run stay whole' 'splits 0 of'
}

# Of 150 functions, two in three run, and each takes one of its eight branches.
write_large_program() {
	awk 'BEGIN {
		print "volatile int sink[64]; __attribute__((noinline)) void note(int n) { sink[0] = n; }"
		for (f = 0; f < 150; f++) {
			printf "__attribute__((noinline)) void work%d(int n) {\n", f
			for (i = 0; i < 8; i++) {
				printf "if (n == sink[%d] + %d) { note(%d);", i + 1, (i + f) % 8 + 1, f
				for (k = 0; k < (f + i) % 7; k++)
					printf " sink[%d] += n;", 20 + k + i
				print " }"
			}
			print "}"
		}
		print "int main(int count, char **arguments) {"
		for (f = 0; f < 150; f++)
			if (f % 3)
				printf "work%d(count);\n", f
		print "}"
	}' >large.c
}

# expect_near ACTUAL EXPECTED SLACK
expect_near() {
	[ $(($1 - $2 <= $3 && $2 - $1 <= $3)) -eq 1 ] || fail "$1 is not within $3 of $2"
}

# expect_pages_as_executed BINARY TRACE ARGUMENT...: and as predicted for it, at pages of 4 KiB.
expect_pages_as_executed() {
	binary=$1 trace=$2
	shift 2
	executed_addresses "$PWD/$binary" "$@" >addresses
	executed_pages "$binary" addresses >counted
	read -r pages limit <counted
	orderfile pages -b "$binary" --format json "$trace" >linked.json
	# The C runtime's few bytes have no size, or no symbol, and are not ours to count.
	expect_near "$(jq '.traces[0].blocks.pages' linked.json)" "$pages" 1
	expect_near "$(jq '.traces[0].blocks.limit' linked.json)" "$limit" 1
	orderfile pages -b "$binary" --page-size 256 --format json "$trace" >linked.json
	orderfile pages --order order --blocks blocks --page-size 256 --format json "$trace" >predicted.json
	pages=$(jq '.traces[0].blocks.pages' linked.json)
	expect_near "$(jq '.traces[0].blocks.pages' predicted.json)" "$pages" $((pages / 25))
}

test_pages_and_their_prediction() {
	write_large_program
	clang-19 -O2 -ffunction-sections -fbasic-block-address-map -fuse-ld=lld large.c -o before
	train ./before
	orderfile record --blocks -o other.trace ./before 2 3 4
	CLANG_CXX=clang-19 split_app -fuse-ld=lld large.c
	expect_pages_as_executed app trace
	expect_json predicted.json '.traces[0] | .blocks.pages <= 1.1 * .blocks.limit and
		.blocks.limit < 0.6 * .floor and .blocks.linked_pages > .floor'
	expect_pages_as_executed app other.trace 2 3 4

	orderfile record -o plain.trace ./before
	for each in trace plain.trace; do
		orderfile pages --order order --format json $each |
			jq 'del(.. | .blocks?, .trace?)' >$each.json
	done
	expect_same_file trace.json plain.trace.json
	expect_status 0 orderfile pages trace
	expect_text stdout 'basic blocks ran' limit
}

test_a_whole_build() {
	copy_sources
	mkdir before after
	cxx -fPIC -flto=thin -c main.cc sub/other.cc
	echo 'int puts(const char *); int unmapped(void) { return puts("x"); }' >gcc.c
	gcc -O2 -shared -fPIC gcc.c -o libgcc-made.so
	set -- clang++-19 -O2 -flto=thin -fuse-ld=lld -Wl,--lto-basic-block-address-map
	"$@" -shared other.o -o before/libother.so
	"$@" main.o -Lbefore -lother ./libgcc-made.so -o before/app
	expect_status 0 env LD_LIBRARY_PATH=before orderfile record --blocks --module libother.so \
		--module libgcc-made.so -o trace before/app a
	expect_text stderr 'only functions are recorded in'
	orderfile generate --output-dir orders --blocks-output lists trace
	ls lists >written
	expect_lines written app.blocks libother.so.blocks
	expect_status 1 orderfile check --order-dir orders --blocks lists before

	set -- orderfile link --order-dir orders --blocks lists -- "$@"
	"$@" -shared other.o -o after/libother.so
	"$@" main.o -Lafter -lother ./libgcc-made.so -o after/app
	expect_status 0 orderfile check --order-dir orders --blocks lists --format json after
	expect_json stdout '.passed and ([.modules[].blocks.split > 0] == [true, true])'
	expect_status 2 orderfile check --order-dir orders --blocks orders after
	expect_text stderr 'has no block list'

	expect_status 0 orderfile pages --order-dir orders --blocks lists --format json trace
	expect_json stdout ".total.traces[0].blocks.count == $(grep -c ^block trace)"
	expect_json stdout '.total.traces[0].blocks.count == ([.modules[].traces[0].blocks.count] | add)'
	expect_status 0 orderfile pages trace
	expect_text stdout 'By basic blocks' limit
}

# expect_rebuilds_follow_the_list BINARY BUILD-COMMAND...: it was built without an order so far.
expect_rebuilds_follow_the_list() {
	binary=$1
	shift
	cp "$binary" first
	for argument in a d; do
		train ./first $argument
		"$@"
		expect_status 0 orderfile check --blocks blocks order "$binary"
		expect_nothing_cold_runs "$PWD/$binary" $argument
		find . -type f -exec touch -d '3 seconds ago' {} +
	done
}

test_make() {
	copy_sources
	cat >Makefile <<-END
		CXX = clang++-19
		CXXFLAGS = -O2
		OBJECTS = main.o sub/other.o
		app: \$(OBJECTS); \$(CXX) \$(LDFLAGS) \$^ -o \$@
		include $ROOT/tools/integration/orderfile.mk
		\$(call orderfile_apply,app,order,blocks)
		\$(call orderfile_split,\$(OBJECTS),blocks)
	END
	make ORDERFILE_ENABLE=0
	expect_rebuilds_follow_the_list app make
	expect_status 0 make -q
}

test_cmake() {
	copy_sources
	cat >CMakeLists.txt <<-'END'
		cmake_minimum_required(VERSION 3.21)
		project(app CXX)
		find_package(orderfile REQUIRED)
		add_library(other STATIC sub/other.cc)
		add_executable(app main.cc)
		target_link_libraries(app other)
		orderfile_apply(app ORDER order BLOCKS blocks)
		orderfile_split(other BLOCKS blocks)
	END
	cmake -B 'a build' -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_FLAGS=-O2 \
		-Dorderfile_DIR="$ROOT/tools/integration/cmake" -DORDERFILE_ENABLE=OFF
	cmake --build 'a build'
	train 'a build/app' a
	cmake -B 'a build' -DORDERFILE_ENABLE=ON
	expect_rebuilds_follow_the_list 'a build/app' cmake --build 'a build'
}

test_aarch64_under_qemu() {
	copy_sources
	export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
	CLANG_CXX='clang++-19 --target=aarch64-linux-gnu -fuse-ld=lld' EMULATOR=qemu-aarch64
	cxx -no-pie -fbasic-block-address-map main.cc sub/other.cc -o before
	expect_status 0 train ./before a
	expect_text stderr 'stay whole' 'clang 22'
	split_app -no-pie main.cc sub/other.cc
	expect_same_behaviour ./before ./app
	expect_blocks_as_emulated before b e

	# As if the list were from a later clang, which wrote the same code.
	sed 's/^c 0 .*/c 0/' blocks >all-cold && mv all-cold blocks
	expect_status 1 split_app -no-pie main.cc sub/other.cc
	expect_text stderr 'breaks unwind tables'
}

run_tests "$@"
