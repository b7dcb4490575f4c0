#!/bin/sh
# The instrumentation runtime, built for 64-bit ARM and run under qemu.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/runtime.sh
. "$ROOT/tests/support/runtime.sh"

test_aarch64() {
	make -s -C "$ROOT" runtime CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar WERROR=1 \
		BUILD="$PWD/cross"
	export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
	instrument aarch64-linux-gnu-gcc app basic.c -static cross/lib/liborderfile-rt.a
	qemu-aarch64 ./app
	expect_basic_functions
	rm -r orderfile-logs

	instrument aarch64-linux-gnu-gcc scenes scenes.c -Lcross/lib -lorderfile-rt \
		-Wl,-rpath,"$PWD/cross/lib"
	instrument aarch64-linux-gnu-gcc one.so plugin.c -shared -fPIC
	qemu-aarch64 ./scenes load ./one.so >/dev/null
	expect_functions main before plugin_entry in_plugin
	rm -r orderfile-logs

	full qemu-aarch64 ./scenes crowd
	list_events
	expect_equal "$(count_events exit busy)" 80000
	expect_nested_events
}

run_tests "$@"
