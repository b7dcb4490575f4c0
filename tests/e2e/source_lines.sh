#!/bin/sh
# Source files and lines, against llvm-dwarfdump.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"

# line_of TEXT FILE
line_of() {
	grep -nF -m 1 -- "$1" "$SOURCES/$2" | cut -d : -f 1
}

positions_by_name() {
	coverage_json "$1" | jq -r '.functions[] | select(.file) | "\(.name) \(.file) \(.line)"' | sort
}

test_gcc_dwarf_4_and_5() {
	for version in 4 5; do
		build_c app gcc -gdwarf-$version
		expect_positions_agree app
		build_cxx widgets g++ -gdwarf-$version -ffunction-sections
		expect_positions_agree widgets
	done
}

test_clang_dwarf_4_and_5() {
	for version in 4 5; do
		build_c app clang -gdwarf-$version -ffunction-sections
		expect_positions_agree app
		build_cxx widgets clang++ -gdwarf-$version
		expect_positions_agree widgets
	done
}

test_link_time_optimisation() {
	build_c app gcc -g -flto -rdynamic
	expect_positions_agree app
	build_cxx widgets g++ -g -flto -rdynamic
	expect_positions_agree widgets
	for kind in full thin; do
		build_c app clang -g -flto=$kind -fuse-ld=lld -rdynamic
		expect_positions_agree app
	done
}

test_compressed_sections() {
	build_c plain gcc -g
	for method in zlib zlib-gnu zstd; do
		objcopy --compress-debug-sections=$method plain app
		expect_positions_agree app plain
	done
}

test_64_bit_dwarf() {
	build_c app clang -g -gdwarf64
	expect_positions_agree app
}

test_relative_source_paths_are_made_whole() {
	cp -R "$SOURCES" src
	mkdir out
	for compiler in gcc clang; do
		for version in 4 5; do
			(cd out && $compiler -O2 -gdwarf-$version ../src/app.c ../src/lib/parse.c -o app)
			coverage_json out/app | jq -r '.functions[].file | values' | sort -u >files
			expect_lines files "$PWD/src/app.c" "$PWD/src/lib/parse.c" "$PWD/src/shapes.h"
		done
	done
}

test_paths_of_a_reproducible_build_stay_relative() {
	cp -R "$SOURCES" src
	for compiler in gcc clang; do
		(cd src && $compiler -O2 -g -ffile-prefix-map="${PWD%/*}=." app.c lib/parse.c -o ../app)
		coverage_json app | jq -r '.functions[].file | values' | sort -u >files
		expect_lines files src/app.c src/lib/parse.c src/shapes.h
	done
}

# These builds have no definitions in the linked file, so the line table has to serve, in which
# libdwarf 20210528 mistakes some files. A function's first row is at its name or its brace.
test_line_table_alone_gives_the_right_files() {
	for build in 'gcc -g -gsplit-dwarf' 'gcc -g -gsplit-dwarf -gz' 'clang -g -gsplit-dwarf' \
		'clang -gline-tables-only' 'clang -gsplit-dwarf -gdwarf-4'; do
		build_c whole "${build%% *}" -g -ffunction-sections
		# shellcheck disable=SC2086
		build_c app $build -ffunction-sections
		positions_by_name whole >expected
		positions_by_name app | paste -d ' ' expected - >both
		expect_text both "header_used $SOURCES/shapes.h"
		awk '$1 != $4 || $2 != $5 || $6 < $3 || $6 > $3 + 2' both >wrong
		[ ! -s wrong ] || fail "$build" "$(cat wrong)"
	done
}

test_assembler_source() {
	printf '%s\n' '.globl main' '.type main, @function' 'main:' '	nop' '.size main, . - main' \
		'.section .note.GNU-stack, "", @progbits' >main.s
	gcc -g main.s -o app
	expect_equal "$(positions_by_name app)" "main $PWD/main.s 4"
}

test_discarded_code_gives_no_function_its_line() {
	{
		echo 'extern volatile int sink; void dropped(void) {'
		seq 8000 | sed 's/.*/__asm__("nop");/'
		echo '} __attribute__((constructor)) void kept(void) { sink = 2; }'
	} >dropped.c
	gcc -O1 -g -gsplit-dwarf -ffunction-sections -c dropped.c
	build_c app gcc -Wl,--gc-sections dropped.o
	expect_equal "$(positions_by_name app)" "kept $PWD/dropped.c 8002"
}

test_identical_functions_keep_their_own_lines() {
	printf '%s\n' 'volatile int sink;' \
		'__attribute__((noinline)) int first(int n) { return sink += n * n; }' \
		'__attribute__((noinline)) int second(int n) { return sink += n * n; }' \
		'int main(int n, char **v) { return first(n) + second(n); }' >twins.c
	gcc -O2 -g twins.c -o app
	positions_by_name app >positions
	expect_lines positions "first $PWD/twins.c 2" "main $PWD/twins.c 4" "second $PWD/twins.c 3"
	gcc -O1 -g -ffunction-sections -fuse-ld=gold -Wl,--icf=all twins.c -o app
	positions_by_name app >positions
	expect_lines positions "first $PWD/twins.c 2" "main $PWD/twins.c 4"
}

test_damaged_debug_information_is_a_warning() {
	build_c whole gcc -g
	objcopy --dump-section .debug_info=info whole
	head -c 300 info >short
	objcopy --update-section .debug_info=short whole app
	expect_status 0 coverage_json app
	expect_text stderr 'app: some debug information cannot be read'
	expect_json stdout '.summary.covered == 1'
}

# The length, version, address size, count of offsets and first offset of a table, in turn.
test_damaged_range_table_is_a_warning() {
	build_c whole clang -gdwarf-5 -ffunction-sections
	for place in 2 4 6 10 14; do
		objcopy --dump-section .debug_rnglists=table whole
		printf '\377' | dd of=table bs=1 seek=$place conv=notrunc status=none
		objcopy --update-section .debug_rnglists=table whole plain
		objcopy --compress-debug-sections=zlib plain packed
		for app in plain packed; do
			expect_status 0 coverage_json $app
			expect_text stderr "$app: some debug information cannot be read"
			expect_json stdout '.summary.covered == 1'
		done
	done
}

# The number of columns in the table of directories, and the kind of its one column.
test_damaged_line_table_is_a_warning() {
	build_c whole gcc -gdwarf-5
	for place in 30 31; do
		objcopy --dump-section .debug_line=table whole
		printf '\003' | dd of=table bs=1 seek=$place conv=notrunc status=none
		objcopy --update-section .debug_line=table whole app
		expect_status 0 coverage_json app
		expect_text stderr 'app: some debug information cannot be read'
	done
}

test_functions_lines() {
	build_c app gcc -g
	trace_of "$PWD/app" main parse >app.trace
	for binary in '' '-b app'; do
		# shellcheck disable=SC2086
		expect_status 0 orderfile functions --lines $binary app.trace
		expect_lines stdout "main	$SOURCES/app.c:$(line_of 'int main' app.c)" \
			"parse	$SOURCES/lib/parse.c:$(line_of 'int parse(' lib/parse.c)"
	done
	expect_status 0 orderfile functions --lines --format json app.trace
	expect_json stdout ".functions[0].line == $(line_of 'int main' app.c)"
}

test_functions_lines_without_debug_information_or_binary() {
	build_c app gcc
	trace_of "$PWD/app" main >app.trace
	expect_status 0 orderfile functions --lines app.trace
	expect_lines stdout 'main	-'
	expect_text stderr 'no debug information'
	rm app
	expect_status 0 orderfile functions --lines app.trace
	expect_lines stdout 'main	-'
	expect_text stderr 'no source lines' 'No such file'
}

test_row_at_the_end_of_an_object_is_not_given_to_the_next_function() {
	cat >first.s <<-'EOF'
		.file 1 "first.c"
		.globl main
		.type main, @function
		main: .loc 1 3
		ret
		.size main, 1
		.loc 1 7
		.loc 1 8 view -0
	EOF
	printf '%s\n' '.globl bare' '.type bare, @function' 'bare: ret' '.size bare, 1' >second.s
	gcc -Wa,--noexecstack first.s second.s -o app
	readelf --debug-dump=decodedline app >rows
	expect_text rows " 7 "
	coverage_json app >report
	expect_json report '[.functions[] | select(.name == "main" or .name == "bare").line] == [3, null]'
}

run_tests "$@"
