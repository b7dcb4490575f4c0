#!/bin/sh
# Linking and checking for 64-bit ARM, with a cross compiler and qemu.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/proof.sh
. "$ROOT/tests/support/proof.sh"

setup_suite() {
	prepare_own_code
}

test_every_linker_orders_a_program_that_runs() {
	write_app_order
	compile aarch64-linux-gnu-gcc -ffunction-sections
	for linker in $LINKERS; do
		link_app clang --target=aarch64-linux-gnu -fuse-ld="$linker" main.o app.o parts.o -o app
		expect_app_ordered app
		expect_app_runs qemu-aarch64 -L /usr/aarch64-linux-gnu ./app
	done
	link_app aarch64-linux-gnu-gcc main.o app.o parts.o -o app
	expect_app_ordered app
}

test_static_cross_link_is_unproven_without_a_map() {
	echo 'int puts(const char *); int main(void) { return puts("hello") < 0; }' >main.c
	aarch64-linux-gnu-gcc -O1 -ffunction-sections -c main.c "$SUITE/own.c"
	printf '%s\n' _start __libc_start_main __libc_setup_tls puts malloc _int_malloc exit _exit |
		cat - "$SUITE/own.order" >order
	for linker in $LINKERS; do
		set -- clang --target=aarch64-linux-gnu -static -fuse-ld="$linker" main.o own.o
		expect_both_to_pass "$@" -Wl,-Map,app.map
		expect_text stdout unproven '--map FILE'
		expect_status 0 orderfile check --format json order app
		expect_json stdout '.passed and .proven == false and any(.problems[]; .guessed)'
		expect_status 1 orderfile check --max-misplaced 0 --format json order app
		expect_json stdout '.passed == false and .proven == false'
		expect_text stderr unproven -Wl,-Map
		expect_status 0 orderfile check --max-misplaced 0 --map app.map --format json order app
		expect_json stdout '.proven'

		head -n 30 order >stale
		orderfile link -q --order stale -- "$@" -o app
		expect_status 1 orderfile check order app
	done
}

test_dynamic_cross_link_is_proven() {
	aarch64-linux-gnu-gcc -O1 -ffunction-sections -c "$SUITE/main.c" "$SUITE/own.c"
	printf '%s\n' _start call_weak_fn frame_dummy | cat - "$SUITE/own.order" >order
	for linker in $LINKERS; do
		expect_both_to_pass clang --target=aarch64-linux-gnu -fuse-ld="$linker" main.o own.o
		expect_status 0 orderfile check --max-misplaced 0 order app
	done
}

test_thunks_in_the_region_are_no_gap() {
	printf '%s\n' 'void far(void);' 'void a(void) { far(); }' 'void b(void) { far(); far(); }' \
		'void c(void) { a(); b(); }' >near.c
	echo '__attribute__((section(".far"))) void far(void) {}' >far.c
	aarch64-linux-gnu-gcc -O1 -ffunction-sections -c near.c far.c
	echo 'SECTIONS { .text 0x10000 : { *(.text.c) *(.text.b)  *(.text.a) }
		.far 0x20000000 : { *(.far) } }' >script
	ld.lld -T script -e c near.o far.o -o thunks
	expect_run thunks c __AArch64AbsLongThunk_far b a
	printf '%s\n' c b a >order
	expect_status 0 orderfile check --format json order thunks
	expect_json stdout '.placed == 3'
}

test_statics_with_the_names_of_stubs_are_not_proven_to_be_stubs() {
	expect_statics_not_to_pass_as_stubs aarch64-linux-gnu-gcc
}

run_tests "$@"
