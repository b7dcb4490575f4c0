#!/bin/sh
# Real cold and warm starts. Only counters are asserted, never times.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# The system's temporary directory may be in memory, where no start is cold.
TMPDIR=$BUILD
export TMPDIR

# 16 functions that run, with 4 MiB that do not after each: too far apart for read-ahead.
setup_suite() {
	for i in $(seq 16); do
		echo "int hot$i(int x) { return x + $i; }"
		echo "void cold$i(void) { __asm__(\".skip 4 << 20, 0x90\"); }"
	done >wide.c
	{
		echo 'int work(void) { int x = 0;'
		seq -f 'x = hot%g(x);' 16
		echo 'return x != 136; }'
	} >>wide.c
	seq -f 'hot%g' 16 >wide.order
	echo 'int work(void); int main(int count) { return work() + count - 1; }' >main.c
	cc -fPIC -ffunction-sections -c wide.c main.c
	mkdir before after
	order=-Wl,--symbol-ordering-file=wide.order
	cc -fuse-ld=lld main.o wide.o -o before/whole
	cc -fuse-ld=lld main.o wide.o -o after/whole "$order"
	cc -fuse-ld=lld -shared wide.o -o before/libwide.so
	cc -fuse-ld=lld -shared wide.o -o after/libwide.so "$order"
	for build in before after; do
		cc main.o -L$build -lwide -Wl,-rpath,"$PWD/$build" -o $build/app
	done
	rm wide.o
	# Install trees, whose programs know nothing of where their library is.
	for build in before after; do
		mkdir -p $build-tree/bin $build-tree/lib/deep $build-tree/share
		ln $build/libwide.so $build-tree/lib/deep/libwide.so.1.0
		ln -s libwide.so.1.0 $build-tree/lib/deep/libwide.so
		cc main.o -L$build -lwide -o $build-tree/bin/app
		seq 100000 >$build-tree/share/table
		: >$build-tree/share/empty
		ln -s "$(cc -print-file-name=libc.so.6)" $build-tree/share/in-use
	done
}

FEWER_READS='.cold.bytes_read | .change == "better" and .after.median < .before.median / 2'

test_ordered_program_reads_less() {
	expect_status 0 orderfile measure --runs 3 --format json "$SUITE/before/whole" "$SUITE/after/whole"
	expect_json stdout "$FEWER_READS"
	expect_json stdout '.gain and .warm.major_faults.after.median == 0'
	expect_json stdout '.sections[] | select(.name == ".text") | .after < .before / 2'
}

test_two_builds_of_a_library() {
	expect_status 0 orderfile measure --runs 3 --format json --module libwide.so \
		"$SUITE/before/libwide.so" "$SUITE/after/libwide.so" -- "$SUITE/before/app"
	expect_json stdout "$FEWER_READS"
}

test_two_programs_with_their_own_library() {
	expect_status 0 orderfile measure --runs 3 --format json --module 'libwide*' \
		"$SUITE/before/app" "$SUITE/after/app"
	expect_json stdout "$FEWER_READS"
	expect_json stdout '.after | endswith("/after/libwide.so")'
}

test_two_install_trees() {
	expect_status 0 orderfile measure --runs 3 --format json "$SUITE/before-tree" "$SUITE/after-tree/" -- app
	expect_json stdout "$FEWER_READS"
	expect_json stdout '.trees and ([.files[].name] | sort) == ["bin/app", "lib/deep/libwide.so.1.0"]'
	expect_json stdout '.files[0] | .after < .before / 2'
	expect_json stdout '([.files[].after] | add) == ([.sections[].after] | add)'
}

test_program_from_elsewhere_on_two_trees() {
	# shellcheck disable=SC2016
	expect_status 0 orderfile measure --runs 3 "$SUITE/before-tree" "$SUITE/after-tree" -- \
		/bin/sh -c 'cd "$ORDERFILE_BUILD" && cat share/table && bin/app'
	expect_text stdout 'Files read when cold' '0.56     0.56     0.56  share/table'
}

test_cold_adds_the_libraries_of_a_program() {
	set -- --runs 3 --format json "$SUITE/before/app" "$SUITE/after/app"
	expect_status 0 orderfile measure "$@"
	expect_json stdout '[.files[].name] == ["app"]'
	expect_status 0 orderfile measure --cold "$SUITE/before" --cold "$SUITE/after" "$@"
	expect_json stdout "$FEWER_READS"
	expect_json stdout '[.files[].name] == ["libwide.so", "app"]'
	expect_status 2 orderfile measure --cold absent "$@"
	expect_text stderr 'absent: cannot read'
	expect_status 2 orderfile measure --cold . --warm-only "$@"
	expect_text stderr 'drop --cold'
}

test_tree_that_would_not_be_what_runs_is_refused() {
	set -- "$SUITE/before-tree" "$SUITE/after-tree"
	expect_status 2 orderfile measure "$@"
	expect_text stderr 'a tree cannot be started'
	expect_status 2 orderfile measure "$@" -- true
	expect_text stderr 'before-tree: has no file true'
	expect_status 2 orderfile measure "$@" -- /bin/true
	expect_text stderr 'used no program or library of this tree'
	expect_status 2 orderfile measure "$1" "$2/bin/app" -- app
	expect_text stderr 'only one is a directory'

	mkdir fixed
	echo 'int work(void) { return 0; }' | cc -shared -fPIC -x c - -o fixed/libwide.so
	cc "$SUITE/main.o" -Lfixed -lwide -Wl,--disable-new-dtags,-rpath,"$SUITE/before" -o fixed/app
	expect_status 2 orderfile measure "$1" fixed -- app
	expect_text stderr "fixed/app: loads $SUITE/before/libwide.so" --enable-new-dtags
	ln -sf "$1/bin/app" fixed/app
	expect_status 2 orderfile measure "$1" fixed -- app
	expect_text stderr 'fixed/app: leads out of the tree'
}

# Sleeps keep the two builds far apart, whatever else the machine does.
build_sleepers() {
	for time in 1 600; do
		echo "int usleep(unsigned); int main(void) { return usleep(${time}000); }" |
			cc -x c - -o sleep$time
	done
}

test_too_few_runs_are_not_called_same_and_pass_no_gate() {
	build_sleepers
	expect_status 1 orderfile measure --warm-only --runs 3 --fail-on-loss sleep600 sleep1
	grep 'wall time' stdout >row
	expect_text row 'too few runs to judge'
	expect_text stdout 'Result: too few runs to judge' 'give --runs more than 4'
	expect_text stderr 'needs --runs 5 or more'
}

# The first build also computes, so that no figure of the two is near enough for noise to matter.
test_gate_passes_a_gain_and_fails_a_loss() {
	build_sleepers
	echo '#include <time.h>
		int main(void) { while (clock() < CLOCKS_PER_SEC / 50); return nanosleep(&(struct timespec){0, 3e8}, 0); }' |
		cc -x c - -o slow
	expect_status 0 orderfile measure --warm-only --runs 5 --fail-on-loss --format json slow sleep1
	expect_json stdout '.passed and .gain'
	expect_status 1 orderfile measure --warm-only --runs 5 --fail-on-loss sleep1 slow
	expect_text stderr 'slow: worse than sleep1 in warm wall time, warm CPU time'
}

test_library_that_the_command_does_not_load_is_an_error() {
	expect_status 2 orderfile measure --module libother.so "$SUITE/before/libwide.so" \
		"$SUITE/after/libwide.so" -- true
	expect_text stderr libwide.so 'did not load it'
	set -- --warm-only --runs 3 --module libwide.so "$SUITE/before/libwide.so" "$SUITE/after/libwide.so"
	expect_status 2 orderfile measure "$@" -- true
	expect_text stderr libwide.so 'did not load it'
	expect_status 0 orderfile measure "$@" -- "$SUITE/before/app"
}

test_small_stripped_program_has_no_measurable_gain() {
	echo 'int main(void) { return 0; }' | cc -s -x c - -o one
	cp one two
	expect_status 0 orderfile measure --runs 3 one two
	expect_text stdout 'Cold start' 'Warm start' read-ahead
	# On a busy machine, three runs can leave the times in doubt.
	grep -Eq '^Result: (no measurable gain|too few runs to judge)\.$' stdout
	expect_equal "$(grep -Ec '(faults|read|resident).* same$' stdout)" 6
}

test_builds_that_end_differently_are_not_compared() {
	echo 'int main(int count) { return count == 3; }' | cc -x c - -o one
	echo 'int main(void) { return 0; }' | cc -x c - -o two
	expect_status 2 orderfile measure one two -- a b
	expect_text stderr 'two: the run exited with status 0' 'one with 1'
}

test_file_that_stays_in_the_cache_is_not_called_cold() {
	cp "$(command -v sleep)" one
	cp one two
	./one 600 &
	holder=$!
	trap 'kill $holder' EXIT
	await grep -q '(one) S' "/proc/$holder/stat"
	expect_status 2 orderfile measure one two -- 0
	expect_text stderr 'one: ' 'did not leave the page cache' --warm-only
	expect_status 0 orderfile measure --warm-only --runs 3 --format json one two -- 0
	expect_json stdout '.cold == null and .warm.resident_bytes.before.median > 0'
}

test_programs_that_load_the_same_library_file_are_refused() {
	echo 'void part(void) {}' | gcc -shared -fPIC -x c - -o libpart.so
	echo 'void part(void); int main(void) { part(); }' >main.c
	gcc main.c -L. -lpart -Wl,-rpath,"$PWD" -o before
	cp before after
	expect_status 2 orderfile measure --warm-only --module libpart.so before after
	expect_text stderr 'both programs load this one file'
}

run_tests "$@"
