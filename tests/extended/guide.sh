#!/bin/sh
# The commands of doc/guide, taken from its pages and run on a product that knows nothing of orders.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/manual.sh
. "$ROOT/tests/support/manual.sh"

# The guide makes cold starts, and the system's temporary directory may be in memory.
TMPDIR=$BUILD
export TMPDIR

# write_module NAME: 120 functions of 2 KiB, and NAME_run, which calls every other one.
write_module() {
	for index in $(seq 120); do
		printf '__attribute__((noipa)) void %s%d(void) { __asm__(".rept 2000\\nnop\\n.endr"); }\n' "$1" "$index"
	done
	echo "void $1_run(void) {"
	seq -f "$1%g();" 120 -2 1
	echo '}'
}

enter_product() {
	mkdir product
	cd product
	write_module core >core.c
	write_module app >app.c
	echo 'void core_run(void); int main(void) { app_run(); core_run(); return 0; }' >>app.c
}

write_makefile() {
	cat >Makefile <<-'END'
		CFLAGS = -O2 -fPIC
		all: app
		app: app.o libcore.so; $(CC) -o $@ app.o -L. -lcore
		libcore.so: core.o; $(CC) -shared -o $@ $^
		clean: ; rm -f app *.o *.so
		install:
		>install -D app $(DESTDIR)/usr/bin/app
		>install -D libcore.so $(DESTDIR)/usr/lib/libcore.so
	END
	sed -i 's/^>/\t/' Makefile
}

# release_commands RECIPE: chapter 2, as a user of that build system goes through it.
release_commands() {
	for heading in 'Build without an order' "$1" 'Record and make the orders' \
		'Build with the orders' "$1" 'Gate the release'; do
		commands_of doc/guide/release.md "$heading"
	done
}

expect_release() {
	release_commands "$1" >script
	expect_status 0 sh -e script
	expect_text stdout '2 of 2 passed'
	expect_status 1 orderfile pages --max-over-floor 1.2 start.trace
}

test_cmake() {
	enter_product
	cat >CMakeLists.txt <<-'END'
		cmake_minimum_required(VERSION 3.16)
		project(app C)
		include(GNUInstallDirs)
		add_library(core SHARED core.c)
		add_executable(app app.c)
		target_link_libraries(app core)
		install(TARGETS app core)
	END
	expect_release CMake
}

test_meson() {
	enter_product
	cat >meson.build <<-'END'
		project('app', 'c')
		core = shared_library('core', 'core.c', install: true)
		executable('app', 'app.c', link_with: core, install: true)
	END
	expect_release Meson
}

test_autoconf() {
	enter_product
	cat >configure.ac <<-'END'
		AC_INIT([app], [1.0])
		AM_INIT_AUTOMAKE([foreign])
		LT_INIT([disable-static])
		AC_CONFIG_FILES([Makefile])
		AC_OUTPUT
	END
	printf '%s\n' 'lib_LTLIBRARIES = libcore.la' 'libcore_la_SOURCES = core.c' 'bin_PROGRAMS = app' \
		'app_LDADD = libcore.la' >Makefile.am
	autoreconf -i
	expect_release Autoconf
}

test_debian_package() {
	enter_product
	write_makefile
	cp -R "$ROOT/examples/whole-build/debian" .
	sed -i 's/shapes/app/; s/, orderfile$//' debian/control debian/changelog
	printf '#!/usr/bin/make -f\n%%:\n\tdh $@\n' >debian/rules
	expect_release 'A Debian package'
}

# Rust's library has some code that cannot move, and this program is small, so its limit is higher.
test_cargo() {
	cp -R "$ROOT/examples/cargo/src" .
	sed 's/primes/app/' "$ROOT/examples/cargo/Cargo.toml" >Cargo.toml
	release_commands Cargo | sed "s/--typical-args/100/; s/floor 1.2/floor 1.5/
		s|/usr/local/share/orderfile|'$ROOT/tools/integration'|" >script
	expect_status 0 sh -e script
	expect_text stdout '1 of 1 passed'
	expect_status 1 orderfile pages --max-over-floor 1.5 start.trace
}

test_make_and_the_later_chapters() {
	enter_product
	write_makefile
	expect_release make

	printf '#!/bin/sh\nLD_LIBRARY_PATH=. ./app\n' >run-tests.sh
	printf '#!/bin/sh\ntest -e ready\n' >ping.sh
	printf '#!/bin/sh\nrm ready\n' >load.sh
	chmod +x ./*.sh
	printf '#include <fcntl.h>\n#include <unistd.h>\nint main(void) { creat("ready", 0600); pause(); }' |
		cc -x c -o unordered/usr/bin/server -
	cp -R unordered last-release

	commands_of doc/guide/coverage.md >script
	expect_status 0 sh -e script
	# The 240, the two that call them, main and _start
	expect_json baseline.json '.summary.functions == 244 and .summary.covered == 124'

	cp unordered/usr/bin/server ordered/usr/bin
	commands_of doc/guide/gain.md >script
	expect_status 0 sh -e script
	expect_text stdout 'until ready'
	expect_text report.html '<html'

	cp -R orders checked-in
	commands_of doc/guide/current.md >script
	expect_status 0 sh -e script
	diff -r checked-in orders
	diff -r checked-in fresh-orders
}

test_arm_under_qemu() {
	enter_product
	commands_of doc/guide/arm.md 'Under qemu' >script
	expect_status 0 sh -e script
	expect_status 0 orderfile check app.order app
	expect_text app.order .text.core120
}

# The device is this machine. tests/arm64 records stripped files on an arm64 kernel.
test_on_a_device() {
	enter_product
	mkdir build
	cc -O2 -Wl,--build-id -o build/app ./*.c
	strip -o app build/app
	ln -s "$BUILD/bin/orderfile" .
	commands_of doc/guide/arm.md 'On the device' >script
	expect_status 0 sh -e script
	expect_text app.order .text.core120
}

run_tests "$@"
