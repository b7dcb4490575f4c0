#!/bin/sh
# The recipes of doc/reference/build-systems.md for Meson, libtool, Debian and Cargo,
# from a recording to a checked install tree.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/product.sh
. "$ROOT/tests/support/product.sh"

# record_orders BUILD: records its program, which must give the orders that are checked in.
record_orders() {
	mv orders expected
	orderfile record --module "$PWD/$1/*" -o start.trace -- "$1/shapes" 3 4
	orderfile generate --output-dir orders start.trace
	diff -r expected orders
}

link_again_with_meson() {
	ninja -C release -t clean -r c_LINKER
	ninja -C release >commands
	expect_no_text commands Compiling
}

test_meson() {
	enter_example whole-build
	export CFLAGS=-ffunction-sections
	meson setup build --buildtype=release
	ninja -C build
	record_orders build
	expect_status 1 orderfile check --order-dir orders build

	CC="orderfile link --order-dir $PWD/orders -- cc" meson setup release --buildtype=release
	meson install -C release --destdir "$PWD/staging"
	expect_shapes_ordered staging
	expect_links_again release link_again_with_meson
}

link_again_with_libtool() {
	make -C release clean-binPROGRAMS clean-libLTLIBRARIES
	make -C release
}

# Fast install makes libtool's script link and run a copy of the program, called lt-shapes.
test_libtool() {
	enter_example whole-build
	autoreconf -i
	mkdir build release
	(cd build && ../configure CFLAGS='-O2 -ffunction-sections' LDFLAGS=-Wl,--disable-new-dtags \
		lt_cv_shlibpath_overrides_runpath=no && make)
	record_orders build
	expect_text start.trace .libs/lt-shapes

	(cd release && ../configure CFLAGS='-O2 -ffunction-sections' \
		CC="orderfile link --order-dir $OLDPWD/orders -- cc")
	make -C release install DESTDIR="$PWD/staging" 2>messages
	expect_text messages relinking
	expect_shapes_ordered staging
	expect_status 0 orderfile pages -b staging --max-over-floor 2 start.trace
	expect_links_again release link_again_with_libtool
}

test_debian_package() {
	enter_example whole-build
	# The orderfile under test is in PATH, and is no installed package.
	dpkg-buildpackage --build=binary --no-sign --no-check-builddeps >log 2>&1 || fail "$(tail -n 40 log)"
	expect_text log '3 of 3 passed'
	dpkg-deb -x ../shapes_1.0_*.deb unpacked
	expect_status 2 orderfile check --order-dir orders unpacked
	dpkg-deb -x ../shapes-dbgsym_1.0_*deb unpacked
	expect_status 0 orderfile check --order-dir orders unpacked
	LD_LIBRARY_PATH=$(echo "$PWD"/unpacked/usr/lib/*-linux-*) unpacked/usr/bin/shapes 3 4 >printed
	expect_lines printed 'area 12' 'perimeter 14'
}

test_cargo_workspace() {
	enter_example cargo
	rm build.rs
	mkdir src/bin
	cp src/main.rs src/bin/count-primes.rs
	export CARGO_TARGET_DIR="$PWD/target"
	cargo build --release --offline
	orderfile record --module "$PWD/target/release/*" -o start.trace -- \
		sh -c 'target/release/primes 100; target/release/count-primes 100'
	orderfile generate --output-dir orders start.trace
	expect_equal "$(orders_in orders)" 'count-primes.order primes.order'
	set -- orderfile check --order-dir orders target/release/primes target/release/count-primes
	expect_status 1 "$@"

	export ORDERFILE_ORDER="$PWD/orders"
	cargo clean --release --offline -p primes
	cargo build --release --offline
	expect_status 0 "$@"
	nm -nC target/release/count-primes | sed -n 's/.* count_primes::\([a-z_]*\).*/\1/p' >functions
	expect_lines functions main read_limit count_primes is_prime print_count usage
	cargo test --release --offline
}

run_tests "$@"
