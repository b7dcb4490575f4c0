#!/bin/sh
# What a user's linker script places must stay there. The same link without an order is the oracle.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/differential.sh
. "$ROOT/tests/support/differential.sh"

setup_suite() {
	cat >firmware.c <<-'EOF'
		volatile int state;
		void write_flash(void);
		#define STEP(name, n) __attribute__((noinline)) void name(void) { state = n; }
		STEP(one, 1) STEP(two, 2) STEP(three, 3)
		void run(void) { three(); one(); write_flash(); }
	EOF
	echo 'extern volatile int state; void write_flash(void) { state = 9; }' >ram.c
	echo 'void run(void); __attribute__((section(".text.boot"))) void _start(void) { run(); }' >boot.c
	gcc -O2 -fno-pie -fno-asynchronous-unwind-tables -ffunction-sections -c ./*.c
}

# link_both LINKER ARGUMENT...: makes the files plain and ordered.
link_both() {
	both_linker=ld.$1
	shift
	cp "$SUITE"/*.o .
	[ -f app.order ] || printf '%s\n' run three one >app.order
	"$both_linker" "$@" firmware.o ram.o boot.o -o plain
	link_app "$both_linker" "$@" firmware.o ram.o boot.o -o ordered
	expect_run ordered run three one
}

# expect_unmoved NAME...
expect_unmoved() {
	for name; do
		nm plain | grep " $name\$" >before
		nm ordered | grep " $name\$" >after
		expect_same_file after before
	done
}

test_excluded_file_stays_in_its_own_section() {
	printf '%s\n' run three one write_flash >app.order
	for statement in '*(EXCLUDE_FILE(*ram.o) .text*)' 'EXCLUDE_FILE(*ram.o) *(.text*)'; do
		echo "SECTIONS { .text 0x100000 : { KEEP(*(.text.boot)) $statement }
			.ramtext 0x200000 : { *ram.o(.text*) } .bss : { *(.bss*) } }" >script.ld
		link_both bfd -T script.ld
		expect_unmoved _start write_flash
	done
	sed -i 's/EXCLUDE_FILE(\*ram.o) \*(/*(EXCLUDE_FILE(*ram.o) /' script.ld
	for linker in gold lld; do
		link_both $linker -T script.ld
		expect_unmoved _start write_flash
	done
}

test_code_pinned_by_a_wildcard_keeps_its_place_and_its_symbols() {
	echo 'SECTIONS { .text 0x100000 : { *(.text.hot.*) boot_start = .; KEEP(*(.text.boot*))
		boot_end = .; *(.text*) } .bss : { *(.bss*) } }' >script.ld
	for linker in $LINKERS; do
		link_both "$linker" -T script.ld
		expect_unmoved _start boot_start boot_end
	done
}

write_script_with_regions() {
	mkdir -p scripts
	echo "MEMORY { FAST (rwx) : ORIGIN = 0, LENGTH = 16K  FLASH (rx) : ORIGIN = 0x100000, LENGTH = 64K }
		SECTIONS { .header : { LONG(1) } >FLASH .text : { KEEP(*(.text.boot)) $1 } >FLASH
		.bss : { *(.bss*) } >FAST }" >scripts/board.ld
}

test_script_is_followed_through_the_search_path_and_include() {
	write_script_with_regions '*(.text*)'
	echo 'INCLUDE "board.ld"' >top.ld
	for script in board.ld top.ld; do
		link_both bfd -Lscripts -T $script --dependency-file rules
		expect_run ordered _start run
		expect_unmoved _start
		expect_text rules $script scripts/board.ld
	done
}

test_regions_with_no_place_for_the_order_are_refused() {
	write_script_with_regions '*(.text)'
	echo run >app.order
	expect_status 2 orderfile link --order app.order -- ld.bfd -T scripts/board.ld "$SUITE"/*.o -o app
	expect_text stderr scripts/board.ld 'memory regions' '*(.text.*)'
	[ ! -e app ]
}

test_inserting_script_keeps_the_code_that_it_takes() {
	echo 'SECTIONS { .ramtext : { *ram.o(.text.*) } } INSERT AFTER .text;' >insert.ld
	link_both bfd -T insert.ld
	objdump -t ordered | grep write_flash >symbol
	expect_text symbol .ramtext
	printf '%s\n' run three one write_flash >app.order
	link_both bfd -T insert.ld
	objdump -t ordered | grep write_flash >symbol
	expect_text symbol .ramtext
}

test_program_runs_with_a_section_inserted_beside_its_code() {
	echo '__attribute__((section("hooks"), noinline)) int hook(void) { return 0; }
		int main(void) { return hook(); }' | gcc -O2 -ffunction-sections -c -x c - -o main.o
	echo main >app.order
	for side in BEFORE AFTER; do
		echo "SECTIONS { .mine : { *(hooks) } } INSERT $side .text;" >insert.ld
		link_app gcc -Wl,-T,insert.ld main.o -o app
		./app
	done
}

test_pin_among_the_groups_of_the_default_script() {
	echo '__attribute__((section(".text.fast.hook"))) void hook(void) {}
		__attribute__((noipa)) void two(void) {} __attribute__((noipa)) void one(void) {}
		int main(void) { one(); two(); }' | gcc -O2 -ffunction-sections -c -x c - -o main.o
	printf '%s\n' one main two >app.order
	ld.bfd -pie --verbose | sed -n '/^====/,/^====/{/^====/!p}' |
		sed 's/^ *\*(\.text \.stub/fast_start = .; KEEP(*(.text.fast.*)) fast_end = .; &/' >script.ld
	for linker in bfd lld; do
		link_app gcc -fuse-ld=$linker -T script.ld main.o -o app
		expect_run app one main two
		nm app | awk '{ at[$3] = $1 } END { exit at["hook"] < at["fast_start"] || at["hook"] >= at["fast_end"] }'
	done
}

test_other_ways_to_take_all_functions() {
	for statement in '*(.text .text.[0-9a-zA-Z_]*)' '*(EXCLUDE_FILE(*firmware.o) .text .text.*)'; do
		printf '%s\n' '# Boards INCLUDE script.ld' \
			"SECTIONS { .text 0x100000 : { KEEP(*(.text.boot)) $statement } .bss : { *(.bss*) } }" >script.ld
		link_both bfd -T script.ld
		expect_unmoved _start
	done
}

test_code_stays_between_its_symbols_in_any_spelling() {
	for statement in '*(.text .text.[_0-9A-Za-df-rt-z]* .text.s[_0-9A-Za-su-z]*)' '*.o(.text .text.*)' \
		'*(.text .text.?*)' 'KEEP(*(SORT_BY_ALIGNMENT(.text*)))'; do
		echo "SECTIONS { .head 0x100000 : { LONG(0) } .text : { *(.text.hot.*) *(.text.unlikely.*)
			_stext = .; $statement _etext2 = .; } .bss : { *(.bss*) } }" >script.ld
		for linker in $LINKERS; do
			link_both "$linker" -T script.ld
			expect_enclosed ordered _stext _etext2 run three one two
		done
	done
}

test_order_that_would_take_code_from_between_its_symbols_is_refused() {
	echo 'SECTIONS { .head 0x100000 : { LONG(0) } .text : { _stext = .; *firmware.o(.text*)
		_etext2 = .; *ram.o(.text*) *boot.o(.text*) } .bss : { *(.bss*) } }' >script.ld
	printf '%s\n' run three one >app.order
	expect_status 2 orderfile link --order app.order -- ld.bfd -T script.ld "$SUITE"/*.o -o app
	expect_text stderr 'other side of the symbol _stext'
	[ ! -e app ]
}

test_script_that_a_wrapper_adds() {
	echo 'SECTIONS { .head 0x100000 : { LONG(0) } .text : { _stext = .; *(.text.hot.*) *(.text*)
		_etext2 = .; } .bss : { *(.bss*) } }' >script.ld
	printf '%s\n' '#!/bin/sh' 'exec gcc -nostdlib -static -Wl,--build-id=none -T script.ld "$@"' >board-cc
	chmod +x board-cc
	printf '%s\n' run three one >app.order
	for linker in gold lld; do
		link_app ./board-cc -fuse-ld=$linker "$SUITE"/*.o -o app
		expect_enclosed app _stext _etext2 run three one two
	done
	expect_status 2 orderfile link --order app.order -- ./board-cc "$SUITE"/*.o -o app
	expect_text stderr _stext 'adds script.ld by itself'
}

test_script_finds_the_inputs_beside_it() {
	mkdir sdk
	cp "$SUITE/ram.o" sdk/extra.o
	echo 'INPUT(extra.o) SECTIONS { .text : { *(.text.hot.*) *(.text*) } }' >sdk/script.ld
	printf '%s\n' run three one >app.order
	link_app ld.lld -T sdk/script.ld "$SUITE/firmware.o" "$SUITE/boot.o" -o app
	expect_run app run three one
}

test_search_path_of_the_compiler_comes_before_that_of_the_linker() {
	for directory in sdk board; do
		mkdir $directory
		echo "SECTIONS { .text 0x100000 : { from_$directory = .; *(.text*) } .bss : { *(.bss*) } }" >$directory/text.ld
	done
	echo 'INCLUDE text.ld' >top.ld
	echo run >app.order
	link_app gcc -nostdlib -static -Wl,--build-id=none,-L,sdk -L board -T top.ld "$SUITE"/*.o -o app
	nm app >symbols
	expect_text symbols from_board
}

test_order_that_would_move_code_to_another_section_is_refused() {
	echo 'SECTIONS { .text 0x100000 : { EXCLUDE_FILE(*boot.o) *(EXCLUDE_FILE(*ram.o) .text*) }
		.ramtext 0x200000 : { *(.text*) } .bss : { *(.bss*) } }' >script.ld
	printf '%s\n' run write_flash >app.order
	expect_status 2 orderfile link --order app.order -- ld.bfd -T script.ld "$SUITE"/*.o -o app
	expect_text stderr 'move write_flash from .ramtext to .text'
	[ ! -e app ]
}

test_failure_points_to_the_script_that_picks_the_code() {
	prepare_app
	echo 'SECTIONS { .text : { app.o(.text.*) parts.o(.text.*) *(.text*) } }' >own.ld
	expect_status 1 orderfile link --order app.order -- ld -shared -T own.ld app.o parts.o -o lib.so
	expect_text stderr 'own.ld: code that this script picks'
}

run_tests "$@"
