#!/bin/sh
# Over a matrix of real commands, the plain link and the ordered one differ in nothing but the order.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/differential.sh
. "$ROOT/tests/support/differential.sh"

OBJECTS='main.o app.o parts.o'

setup_suite() {
	compile gcc -g -ffunction-sections -fPIC
	write_app_order
}

prepare_inputs() {
	mkdir inputs
	write_app_order
	(cd inputs && copy_app && cp "$SOURCES"/main.c "$SOURCES"/app.c "$SOURCES"/parts.[ch] .)
}

# with_each_linker FLAG...
with_each_linker() {
	for each_linker in $LINKERS; do
		# shellcheck disable=SC2086 # several words
		expect_same_as_plain gcc -fuse-ld="$each_linker" $OBJECTS "$@" -o out
	done
}

test_kinds_of_output() {
	prepare_inputs
	echo 'V1 { global: run; local: *; };' >inputs/versions
	with_each_linker -pie -Wl,-z,now,-z,relro,--gc-sections,--export-dynamic
	with_each_linker -no-pie -Wl,-z,norelro,-rpath,/opt/lib,--emit-relocs
	with_each_linker -shared -Wl,-soname,libout.so.1,--version-script=versions
	with_each_linker -static -s
	expect_links 1
}

test_side_files() {
	prepare_inputs
	with_each_linker -Wl,-Map=out.map,--dependency-file=out.d
	expect_same_as_plain gcc -no-pie main.o app.o parts.o -Wl,--out-implib,out.lib,-Map,%.where -o out
	for compiler in gcc clang; do
		expect_same_as_plain $compiler -O2 -g -gsplit-dwarf -fstack-usage -MD -ffunction-sections \
			main.c app.c parts.c -o out
	done
}

test_profile_that_is_named_after_the_output() {
	prepare_inputs
	set -- gcc -O2 -ffunction-sections main.c app.c parts.c -o out
	(cd inputs && "$@" -fprofile-generate && ./out && rm out)
	expect_same_as_plain "$@" -fprofile-use -Werror=missing-profile
}

test_every_spelling_of_strip() {
	prepare_inputs
	echo run >inputs/kept
	echo '-Wl,-O1,-s' >inputs/strip.rsp
	printf '*link:\n+ -s\n' >inputs/strip.specs
	for flag in -s @strip.rsp; do
		with_each_linker $flag
		expect_links 1
	done
	for flag in -Wl,--strip-al --for-linker=-s -specs=strip.specs; do
		expect_same_as_plain gcc main.o app.o parts.o $flag -o out
		expect_links 1
	done
	for flag in -Wl,-x -Wl,--retain-symbols-file,kept -Wl,-s,-S; do
		with_each_linker $flag
		expect_text stderr 'linking again, to strip'
	done
}

test_step_after_the_link_gets_the_stripped_output() {
	prepare_inputs
	printf '*post_link:\ncp out copy\n\n' >inputs/copy.specs
	expect_same_as_plain gcc -specs=copy.specs main.o app.o parts.o -s -o out
	expect_same_file ordered/copy ordered/out
	cat >inputs/signing <<-'END'
		#!/bin/sh
		"$@" && if [ -f out ]; then printf SIGNED >>out; fi
	END
	chmod +x inputs/signing
	expect_same_as_plain ./signing gcc main.o app.o parts.o -s -o out
	expect_equal "$(tail -c 6 ordered/out)" SIGNED
}

test_section_behind_the_symbols_leaves_none_of_them_in_a_stripped_output() {
	prepare_inputs
	expect_same_as_plain gcc -fuse-ld=gold main.o app.o parts.o -Wl,--gdb-index -s -o out
	! grep -q crtstuff ordered/out || fail 'the names of the symbols are still in the file'
}

test_options_of_a_launcher_are_not_the_compilers() {
	prepare_inputs
	for launcher in 'ionice -t -c 3' 'timeout -s KILL 600' 'env -u UNSET --'; do
		# shellcheck disable=SC2086 # several words
		expect_same_as_plain $launcher gcc main.o app.o parts.o -o out
		expect_links 1
	done
	ln -s "$(command -v gcc)" inputs/unknown
	expect_same_as_plain ./unknown main.o app.o parts.o -l gcc -o out
	expect_same_as_plain clang -o out -- main.o app.o parts.o
	expect_links 1
}

test_lto_however_the_objects_are_named() {
	prepare_inputs
	(cd inputs && compile gcc -flto && mv app.o app.obj && mv parts.o parts.lo &&
		gcc-ar rcsT libparts.a parts.lo)
	expect_same_as_plain gcc -O2 main.o app.obj -L. -lparts -flto-partition=none -o out
	expect_app_ordered ordered/out
}

test_lto_with_debug_information_and_a_second_link() {
	prepare_inputs
	sed -i 's/third/third.llvm.1/' inputs/app.order
	(cd inputs && compile gcc -g -flto)
	expect_same_as_plain gcc -g -O2 -flto=2 -ffunction-sections main.o app.o parts.o -o out
	expect_links 2
	(cd inputs && compile clang -g -flto=thin)
	expect_same_as_plain clang -g -gsplit-dwarf -O2 -flto=thin -fuse-ld=lld main.o app.o parts.o -o out
	expect_links 2
}

test_scripts_however_they_arrive() {
	prepare_inputs
	mkdir inputs/ld
	echo 'SECTIONS { .text 0x10000 : { _stext = .; *(.text .text.*) _etext2 = .; } }' >inputs/ld/own.ld
	printf '*link:\n+ %%{!T:-Tld/own.ld}\n' >inputs/own.specs
	echo "-Wl,-z,now,--script=own.ld '-Wl,-rpath,/a b'" >inputs/own.rsp
	echo '-Wl,-T,ld/own.ld' >inputs/own.cfg
	for flag in -Wl,-dT,own.ld -Wl,--scr=own.ld --for-linker=-Town.ld @own.rsp -specs=own.specs \
		'-fuse-ld=gold -specs=own.specs' '--config ./own.cfg'; do
		case $flag in --config*) compiler=clang ;; *) compiler=gcc ;; esac
		# shellcheck disable=SC2086 # some are two words
		expect_same_as_plain $compiler -shared -Lld $flag app.o parts.o -o out
		expect_links 1
		expect_app_ordered ordered/out
		expect_enclosed ordered/out _stext _etext2 run rare
	done
}

test_temporary_directory_with_characters_that_linkers_read() {
	prepare_inputs
	export TMPDIR="$PWD/feature%2Fx,y \"z\""
	mkdir "$TMPDIR"
	sed -i 's/third/third.llvm.1/' inputs/app.order
	with_each_linker -Wl,--dependency-file=out.d
	expect_equal "$(ls -A "$TMPDIR")" ''
}

run_tests "$@"
