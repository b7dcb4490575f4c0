#!/bin/sh
# Builds against libdwarf 2.x in the conda prefix $CONDA_TOOLS, and runs the line tests with that.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

test_source_lines_with_libdwarf_2() {
	PKG_CONFIG_PATH=${CONDA_TOOLS:?name the conda prefix that has libdwarf-dev}/lib/pkgconfig
	export PKG_CONFIG_PATH
	pkg-config --atleast-version=2 libdwarf || fail "$CONDA_TOOLS has no libdwarf 2"
	make -s -C "$ROOT" -j "$(nproc)" BUILD="$PWD/build" WERROR=1 CFLAGS=-O2 \
		LDFLAGS="-Wl,-rpath,$CONDA_TOOLS/lib" "$PWD/build/bin/orderfile"
	ldd build/bin/orderfile >libraries
	expect_text libraries "$CONDA_TOOLS/lib/libdwarf.so"
	BUILD=$PWD/build "$ROOT/tests/e2e/source_lines.sh"
}

run_tests "$@"
