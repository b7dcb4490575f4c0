#!/bin/sh
# Data where it takes large packages or files: AArch64, LTO, and more pages than mappings.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/record.sh
. "$ROOT/tests/support/record.sh"

SOURCE=$PROGRAMS/data/tables.c

write_order() {
	printf '%s\n' .text.main .text.with_local .text.with_switch .rodata.hot_static .rodata.hot_large >order
}

# expect_first BINARY: the listed tables come before all others.
expect_first() {
	nm -n "$1" | awk '$3 ~ /^(cold|hot)_/ { print $3 }' | head -n 2 >first
	expect_lines first hot_static hot_large
}

test_recording_under_qemu_is_refused() {
	aarch64-linux-gnu-gcc -static "$SOURCE" -o app
	expect_status 125 record --data qemu-aarch64 ./app
	expect_text stderr '--data does not work under qemu-user'
	expect_empty stdout
}

test_aarch64_links() {
	write_order
	aarch64-linux-gnu-gcc -O2 -ffunction-sections -fdata-sections -c "$SOURCE" -o app.o
	for linker in bfd gold lld; do
		orderfile link --order order -- clang --target=aarch64-linux-gnu "-fuse-ld=$linker" app.o -o app
		expect_status 0 orderfile check --format json order app
		expect_json stdout '.data.placed == 2'
		expect_status 0 qemu-aarch64 -L /usr/aarch64-linux-gnu ./app
	done
}

test_lto_of_clang() {
	write_order
	for kind in thin full; do
		clang -O2 "-flto=$kind" -c "$SOURCE" -o app.o
		orderfile link --order order -- clang "-flto=$kind" -fuse-ld=lld app.o -o app
		expect_first app
	done
}

test_splitting_leaves_the_program_its_mappings() {
	most=$(($(cat /proc/sys/vm/max_map_count) / 4))
	[ "$most" -le 20000 ] || most=0 # no table of a sensible size would be too large
	gcc -O2 -pthread -DTABLE_SIZE='(96 << 20)' -o large "$PROGRAMS/data/touch.c"
	expect_status 0 ./large old-kernel exec orderfile record --data -o trace ./large 9 describe
	grep -q '^data ' trace
	[ "$most" -gt 0 ] || return 0
	expect_text stderr vm.max_map_count
	[ "$(cut -d ' ' -f 1 stdout)" -le "$most" ] || fail "it has $(cat stdout) mappings"
}

test_measure_advises_on_scattered_data_and_on_blocks() {
	echo '__asm__(".text; .globl sled; sled: .fill 4 << 20, 1, 0x90; ret"); void sled(void);
		__attribute__((constructor)) static void slide(void) { sled(); }' >sled.c
	# Beside the build, since the temporary directory may be in memory.
	place=$(mktemp -d "$BUILD/cold.XXXXXX")
	trap 'rm -rf "$place"' EXIT
	clang -O2 -pthread -o "$place/before" "$PROGRAMS/data/touch.c" sled.c
	cp "$place/before" "$place/after"
	expect_status 0 orderfile measure --runs 3 "$place/before" "$place/after" -- 0 200 400 600 800
	expect_text stdout 'record --data' 'record --blocks' 'may save about'
}

run_tests "$@"
