#!/bin/sh
# `link` keeps what a command's options ask for.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"

setup_suite() {
	prepare_app
}

# The output must be, byte for byte, that of the user's command with the order added by hand.
expect_same_as_by_hand() {
	linker=$1
	shift
	gcc -fuse-ld="$linker" "$@" -o out -Wl,-Map,out.map
	orderfile patch --clones listed --linker "$linker" --map out.map app.order out -o by-hand
	link_by_hand "$linker" by-hand "$@" -o out
	mv out expected
	link_app gcc -fuse-ld="$linker" "$@" -o out
	cmp out expected
}

test_output_differs_only_by_the_order() {
	copy_app
	for linker in $LINKERS; do
		expect_same_as_by_hand "$linker" main.o app.o parts.o -Wl,--build-id
	done
}

test_library_that_names_itself_gets_its_own_name() {
	copy_app
	echo 'V1 { global: run; local: *; };' >versions
	for linker in $LINKERS; do
		expect_same_as_by_hand "$linker" -shared app.o parts.o -Wl,--version-script=versions
	done
}

test_response_files_nest_and_quote() {
	copy_app
	mv app.o "my 'app'.o"
	mkdir 'out dir'
	printf '%s\r\n' "\"my 'app'.o\" @inner" '-o out\ dir/a,b%' >outer
	printf '%s' "'parts.o' -Wl,--gc-sections,@for-linker" >inner
	echo '-z now' >for-linker
	for compiler in gcc clang; do
		link_app "$compiler" main.o @outer
		expect_app_ordered 'out dir/a,b%'
		readelf -d 'out dir/a,b%' >dynamic
		expect_text dynamic NOW
	done
}

test_response_file_is_passed_on_as_it_was_written() {
	copy_app
	cat >keeping-cc <<-'END'
		#!/bin/sh
		for argument; do
			case $argument in @*) cp "${argument#@}" seen ;; esac
		done
		exec gcc "$@"
	END
	chmod +x keeping-cc
	printf '%s\n' "main.o '-Wl,-rpath,/a\\b'  -s" '"-Wl,-rpath,/c\d" app.o parts.o' >arguments
	link_app ./keeping-cc @arguments -o app
	sed 's/ -s$/ "-Wl,-S"/' arguments >expected
	expect_same_file seen expected
}

test_response_file_may_be_a_pipe() {
	copy_app
	mkfifo pipe
	echo 'main.o app.o parts.o -o app' >pipe &
	link_app clang @pipe
	expect_app_ordered app
	echo "-c $SOURCES/main.c -o new.o" >pipe &
	link_app clang @pipe
	test -s new.o
}

test_step_after_the_link_does_not_hide_it() {
	copy_app
	printf '*post_link:\nobjcopy -O ihex app app.hex\n' >post.specs
	link_app gcc -specs=post.specs main.o app.o parts.o -o app
	expect_app_ordered app
	test -s app.hex
}

test_archives_gc_wrap_and_fatal_warnings() {
	copy_app
	gcc -ffunction-sections -c "$SOURCES/wrap.c"
	ar rcs libapp.a main.o app.o parts.o
	for linker in $LINKERS; do
		link_app gcc -fuse-ld="$linker" wrap.o -L. -lapp -oapp \
			-Wl,--wrap=run,--gc-sections,--fatal-warnings
		expect_app_ordered app
		./app >printed
		expect_lines printed wrapped "$APP_OUTPUT"
	done
}

test_stripped_output_has_the_ordered_code() {
	copy_app
	for linker in $LINKERS; do
		link_app gcc -fuse-ld="$linker" main.o app.o parts.o -o app
		objcopy -O binary -j .text app expected
		for flag in -s -Wl,-O1,--strip-all; do
			link_app gcc -fuse-ld="$linker" "$flag" main.o app.o parts.o -o app
			readelf -SW app >sections
			expect_no_text sections .symtab
			objcopy -O binary -j .text app actual
			cmp actual expected
		done
	done
}

test_own_script_keeps_its_symbols_and_what_it_pins() {
	copy_app
	cat >own.ld <<-'END'
		SECTIONS {
		  . = 0x10000 + SIZEOF_HEADERS;
		  .text : {
		    text_begin = .; /* not here: *(.text.*) */
		    KEEP(*(.text.spare_two))
		    *(.text.unlikely.*) *(.text.hot.*)
		    *(.text .text.*)
		  }
		}
	END
	for linker in $LINKERS; do
		for flag in -Town.ld -Wl,--script=own.ld; do
			link_app gcc -fuse-ld="$linker" -shared "$flag" app.o parts.o -o lib.so
			expect_app_ordered lib.so
			expect_run lib.so spare_two text_begin run
		done
	done
}

test_copy_of_the_default_script_and_an_inserting_script() {
	copy_app
	ld.bfd -pie --verbose | sed -n '/^====/,/^====/{/^====/!p}' >default.ld
	echo 'SECTIONS { .extra : { extra = .; LONG(1) } } INSERT AFTER .rodata;' >insert.ld
	echo 'INCLUDE default.ld' >include.ld
	for script in default.ld insert.ld include.ld; do
		link_app gcc -T $script main.o app.o parts.o -o app
		expect_app_ordered app
		expect_app_runs ./app
	done
}

test_function_with_no_code_does_not_upset_the_check() {
	printf '%s\n' 'void spare(void) { __builtin_trap(); }' \
		'void empty(void) { __builtin_unreachable(); }' 'int next(int n) { return n + 1; }' \
		'int other(int n) { return n + 2; }' 'int main(int n) { return next(n); }' >empty.c
	gcc -O2 -fno-toplevel-reorder -fno-reorder-functions -fno-inline -ffunction-sections -c empty.c
	printf '%s\n' main empty next >app.order
	for linker in $LINKERS; do
		link_app gcc -fuse-ld="$linker" empty.o -o app
		expect_run app main empty next
	done
}

test_address_of_text_is_kept() {
	copy_app
	link_app gcc -no-pie -Wl,-Ttext=0x800000 main.o app.o parts.o -o app
	nm app >symbols
	expect_text symbols '0000000000800000 T run'
	expect_app_runs ./app
}

test_function_in_a_section_of_its_own_choosing_stays_there() {
	copy_app
	objcopy --rename-section .text.first=special app.o
	for linker in $LINKERS; do
		link_app gcc -fuse-ld="$linker" main.o app.o parts.o -o app
		objdump -t app | grep ' first$' >symbol
		expect_text symbol special
		expect_run app run second
	done
}

test_own_map_and_dependency_file_describe_the_final_link() {
	copy_app
	for linker in $LINKERS; do
		link_app gcc -fuse-ld="$linker" main.o app.o parts.o -o app \
			-Wl,-Map=app.map,--dependency-file=app.d
		expect_status 0 orderfile check --map app.map app.order app
		expect_no_text app.map .orderfile
		expect_text app.d 'app:' parts.o
		expect_no_text app.d orderfile-
		echo 'app: ; false' >rule
		expect_status 0 make -q -f app.d -f rule app
	done
}

test_printed_map_is_that_of_the_final_link() {
	copy_app
	for linker in $LINKERS; do
		link_app gcc -fuse-ld="$linker" main.o app.o parts.o -o app -Wl,--print-map
		mv stdout app.map
		expect_status 0 orderfile check --map app.map app.order app
	done
}

test_files_beside_the_output_get_their_usual_names() {
	write_app_order
	link_app gcc -O2 -g -gsplit-dwarf -ffunction-sections "$SOURCES/main.c" "$SOURCES/app.c" \
		"$SOURCES/parts.c" -o app
	expect_app_ordered app
	expect_no_text app .orderfile
	test -s app-main.dwo
}

test_source_from_standard_input_and_the_default_output() {
	copy_app
	link_app gcc -I"$SOURCES" app.o parts.o -x c - <"$SOURCES/main.c"
	expect_app_ordered a.out
}

test_linker_called_directly_and_compiler_behind_a_launcher() {
	copy_app
	for linker in $LINKERS; do
		link_app "ld.$linker" -shared -o lib.so app.o parts.o
		expect_app_ordered lib.so
	done
	link_app env X=1 gcc main.o app.o parts.o -o app
	expect_app_ordered app
}

test_markers_hold_the_ordered_code_and_are_not_exported() {
	copy_app
	gcc -O2 -fPIC -c "$SOURCES/markers.c"
	for linker in $LINKERS; do
		for flag in -pie -s; do
			expect_status 0 orderfile link --markers --order app.order -- \
				gcc -fuse-ld="$linker" $flag markers.o app.o parts.o -o app
			./app
		done
		expect_status 0 orderfile link --markers --order app.order -- \
			gcc -fuse-ld="$linker" -shared app.o parts.o -o lib.so
		expect_app_ordered lib.so
		nm -D lib.so >exported
		expect_no_text exported __ordered
		start=$(nm lib.so | sed -n 's/ . __ordered_text_start//p')
		end=$(nm lib.so | sed -n 's/ . __ordered_text_end//p')
		expect_json stdout ".region.size == $((0x$end - 0x$start))"
	done
}

run_tests "$@"
