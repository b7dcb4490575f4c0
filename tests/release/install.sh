#!/bin/sh
# The product as users get it: built from a tarball and from a clone, installed, the sources deleted.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

PATH=${PATH#*:}
unset BUILD SANITIZE

# install_from DIRECTORY PREFIX MAKE_ARGUMENT...
install_from() {
	sources=$1 prefix=$2
	shift 2
	make -s -C "$sources" -j"$(nproc)" WERROR=1 PREFIX="$prefix" "$@" install
	make -s -C "$sources" WERROR=1 PREFIX=/opt/of DESTDIR="$PWD/stage dir" "$@" install
	find 'stage dir' ! -type d | sort >staged
	make -s -C "$sources" PREFIX=/opt/of DESTDIR="$PWD/stage dir" uninstall
	find 'stage dir' ! -type d -o -name '*orderfile*' >left
	rm -rf "$sources"
}

setup_suite() {
	make -s -C "$ROOT" BUILD="$PWD" dist
	tar -xzf orderfile-*.tar.gz
	install_from orderfile-*/ "$PWD/prefix" CFLAGS=-O0
}

use_prefix() {
	PATH=$1/bin:$PATH
	examples=$1/share/doc/orderfile/examples
	export PKG_CONFIG_PATH="$1/lib/pkgconfig" LD_LIBRARY_PATH="$1/lib"
}

record_sample() {
	echo 'int work(void) { return 0; } int main(void) { return work(); }' >app.c
	cc -ffunction-sections app.c -o app
	orderfile record -o app.trace -- ./app
}

test_main_job_from_a_tarball() {
	use_prefix "$SUITE/prefix"
	"$examples/demo/run" demo bfd >result
	awk '$1 == "bfd" && $3 < $2 { found = 1 } END { exit !found }' result
}

test_main_job_from_a_clone_built_with_clang() {
	git clone -q "$ROOT" clone
	# shellcheck disable=SC2088 # as sh and zsh pass it on
	HOME=$PWD install_from clone "~/user's prefix" CC=clang CFLAGS=-O0
	use_prefix "$PWD/user's prefix"
	expect_equal "$(pkg-config --cflags orderfile | xargs echo)" "-I$PWD/user's prefix/include"
	"$examples/demo/run" demo lld >result
	awk '$1 == "lld" && $3 < $2 { found = 1 } END { exit !found }' result
}

test_make_and_cmake_files_find_the_installed_program() {
	cp -R "$ROOT/examples/make" "$ROOT/examples/cmake" .
	expect_status 0 make -C make ORDERFILE_MK="$SUITE/prefix/share/orderfile/orderfile.mk"
	expect_text stdout "$SUITE/prefix/"
	expect_text stderr 'tally follows tally.order'
	expect_status 0 cmake -S cmake -B built -DCMAKE_PREFIX_PATH="$SUITE/prefix"
	expect_text built/CMakeCache.txt "FILEPATH=$SUITE/prefix/bin/orderfile" \
		"orderfile_DIR:PATH=$SUITE/prefix/lib/cmake/orderfile"
}

test_make_example_finds_the_installed_fragment() {
	use_prefix "$SUITE/prefix"
	cp -R "$ROOT/examples/make" .
	make -s -C make
	expect_status 0 orderfile check make/tally.order make/tally
}

test_everything_is_installed_and_uninstalled() {
	for file in bin/orderfile lib/liborderfile.a lib/liborderfile.so lib/liborderfile.so.1 \
		lib/liborderfile-rt.a lib/liborderfile-rt.so include/orderfile/orderfile.h \
		lib/pkgconfig/orderfile.pc lib/cmake/orderfile/ share/orderfile/orderfile.mk \
		share/orderfile/ldscripts/ share/man/man1/orderfile-link.1 \
		share/bash-completion/completions/orderfile share/zsh/site-functions/_orderfile; do
		expect_text "$SUITE/staged" "stage dir/opt/of/$file"
	done
	expect_equal "$(cat "$SUITE/left")" ''
}

test_libraries_export_the_header_and_nothing_else() {
	grep OF_API "$SUITE/prefix/include/orderfile/orderfile.h" | grep -oE 'of_[a-z_]+\(' |
		tr -d '(' | sort >declared
	expect_text declared of_order_from_traces
	nm -D --defined-only "$SUITE/prefix/lib/liborderfile.so" |
		awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort >shared
	nm -g --defined-only "$SUITE/prefix/lib/liborderfile.a" | awk 'NF == 3 { print $3 }' | sort >static
	expect_same_file shared declared
	expect_same_file static declared
	readelf -d "$SUITE/prefix/lib/liborderfile.so" >dynamic
	expect_text dynamic 'soname: [liborderfile.so.1]'
}

test_library_example_builds_through_pkg_config() {
	use_prefix "$SUITE/prefix"
	record_sample
	orderfile generate app.trace -o expected.order
	source=$examples/library/traces-to-order.c
	pkg-config --cflags --libs orderfile | xargs cc -Wall -Wextra -Werror -o shared "$source"
	pkg-config --static --cflags --libs orderfile | xargs cc -static -o static "$source"
	for program in shared static; do
		expect_status 0 "./$program" "$program.order" app.trace
		expect_lines stdout '3 functions, from _start on'
		expect_same_file "$program.order" expected.order
	done
	expect_status 2 ./shared none.order absent.trace
	expect_text stderr 'absent.trace: cannot open'
}

test_headers_serve_c99_and_cxx() {
	for header in "$SUITE"/prefix/include/orderfile/*.h; do
		cc -std=c99 -pedantic -Wall -Werror -I"$SUITE/prefix/include" -fsyntax-only -x c "$header"
		c++ -pedantic -Wall -Werror -I"$SUITE/prefix/include" -fsyntax-only -x c++ "$header"
	done
}

test_runtime_links_through_pkg_config() {
	use_prefix "$SUITE/prefix"
	echo 'int work(void) { return 0; } int main(void) { return work(); }' >app.c
	pkg-config --cflags --libs orderfile-rt | xargs cc -finstrument-functions -o app app.c
	mkdir logs
	ORDERFILE_LOG_DIR=logs ./app
	expect_status 0 orderfile functions logs
	expect_lines stdout main work
}

test_installed_program_finds_its_plugin_for_qemu() {
	use_prefix "$SUITE/prefix"
	record_sample
	orderfile record -o emulated.trace -- qemu-x86_64 ./app
	orderfile functions app.trace >expected
	orderfile functions emulated.trace >actual
	expect_same_file actual expected
}

run_tests "$@"
