#!/bin/sh
# The integrations, through the examples that use them.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"
# shellcheck source=../support/product.sh
. "$ROOT/tests/support/product.sh"

# Reverses an order file, and dates it after everything that has been built.
reverse() {
	tac "$1" >reversed
	mv reversed "$1"
	touch -d '2 seconds' "$1"
}

test_make() {
	enter_example make
	make CC=gcc CFLAGS=-O1
	expect_run tally main parse_number sort_numbers compare_numbers print_summary
	expect_equal "$(./tally 3 1 2)" 'least 1, median 2, most 3'
	expect_status 0 make -q
	cp tally.order checked-in
	make order
	expect_same_file tally.order checked-in

	reverse tally.order
	expect_status 1 orderfile check tally.order tally
	make
	expect_status 0 orderfile check tally.order tally

	make clean
	make ORDERFILE_ENABLE=0
	expect_status 1 orderfile check tally.order tally
}

test_cmake() {
	enter_example cmake
	mkdir -p "a prefix/bin" "a prefix/lib/cmake"
	cp -R "$ROOT/tools/integration/cmake" "a prefix/lib/cmake/orderfile"
	ln -s "$BUILD/bin/orderfile" "a prefix/bin/"
	for generator in 'Unix Makefiles' Ninja; do
		rm -rf build
		cp "$ROOT/examples/cmake/greet.order" .
		cmake -B build -G "$generator" -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH="$PWD/a prefix"
		expect_text build/CMakeCache.txt 'a prefix/bin/orderfile'
		cmake --build build
		expect_run build/greet main _ZN7GreeterC1EPKc _ZN7GreeterC2EPKc _ZN7Greeter5greetEPKc
		build/greet you >printed
		expect_lines printed 'hello, you' '1 greeted'

		reverse greet.order
		expect_status 1 orderfile check greet.order build/greet
		cmake --build build
		expect_status 0 orderfile check greet.order build/greet
	done
}

test_make_orders_a_whole_build() {
	enter_example whole-build
	make -f plain.mk
	expect_shapes_ordered .
	expect_status 0 make -q -f plain.mk
	expect_links_again . make -f plain.mk
}

test_cmake_orders_a_whole_build() {
	enter_example whole-build
	mkdir below
	echo 'add_library(parts STATIC ../geometry.c)' >below/CMakeLists.txt
	echo 'add_subdirectory(below)' >>CMakeLists.txt
	for generator in 'Unix Makefiles' Ninja; do
		rm -rf build staging
		cmake -B build -G "$generator" -DCMAKE_BUILD_TYPE=Release -Dorderfile_DIR="$ROOT/tools/integration/cmake"
		cmake --build build
		cmake --install build --prefix staging
		expect_shapes_ordered staging
		readelf -SW build/below/libparts.a >sections
		expect_text sections .text.square_area
		expect_links_again build cmake --build build
	done
	cmake -B build -DORDERFILE_ENABLE=OFF
	cmake --build build
	expect_status 1 orderfile check --order-dir orders build
}

# write_makefile LINE...: the lines come around the call, which is where CALL is.
write_makefile() {
	cp "$SOURCES/main.c" "$SOURCES/app.c" "$SOURCES"/parts.[ch] .
	write_app_order
	# shellcheck disable=SC2016
	printf '%s\n' "include $ROOT/tools/integration/orderfile.mk" 'CFLAGS = -O2' "$@" \
		'app: main.o app.o parts.o; $(CC) $(LDFLAGS) -o $@ $^' |
		sed 's/^CALL$/$(call orderfile_apply,app,app.order)/' >Makefile
}

test_make_keeps_the_flags_and_the_compiler_of_the_target() {
	# shellcheck disable=SC2016
	write_makefile 'app: CC = $(ORDERFILE_LINK) $(LATE)' CALL 'LATE = clang' \
		'app: CFLAGS += -DNDEBUG' 'app: LDFLAGS += -Wl,-z,now'
	make >commands
	expect_equal "$(grep -c '^ *clang -O2 -ffunction-sections -DNDEBUG ' commands)" 3
	expect_text commands '-- clang -ffunction-sections -Wl,-z,now -o app'
	expect_app_ordered app
}

test_make_refuses_a_compiler_of_the_target_that_lacks_the_launcher() {
	write_makefile CALL 'app: CC = clang'
	expect_status 2 make
	expect_text stderr ORDERFILE_LINK
	write_makefile 'app: CC = clang' CALL
	expect_status 2 make
	expect_text stderr ORDERFILE_LINK
	[ ! -e app ]
}

test_make_takes_a_computed_compiler_and_forced_flags() {
	# shellcheck disable=SC2016
	write_makefile 'CC = $(shell command -v gcc)' 'app: override CFLAGS += -O1' CALL
	make
	expect_app_ordered app
}

test_make_leaves_a_partial_link_alone() {
	# shellcheck disable=SC2016
	write_makefile CALL 'app: extra.o' 'extra.o: empty.o; $(LD) $(LDFLAGS) -r -o $@ $^'
	: >empty.c
	make
	expect_app_ordered app
}

test_cmake_fails_a_link_that_it_cannot_order() {
	echo 'int main(void) { return 0; }' >main.c
	echo main >app.order
	cat >CMakeLists.txt <<-'EOF'
		cmake_minimum_required(VERSION 3.21)
		project(app C ASM)
		find_package(orderfile REQUIRED)
		add_executable(app main.c)
		set_target_properties(app PROPERTIES LINKER_LANGUAGE ASM)
		orderfile_apply(app ORDER app.order)
	EOF
	cmake -B build -Dorderfile_DIR="$ROOT/tools/integration/cmake"
	expect_status 2 cmake --build build
	expect_text stderr LINKER_LANGUAGE
}

test_cargo_program_is_picked_by_its_own_name() {
	set -- env ORDERFILE=echo ORDERFILE_CC=true ORDERFILE_ORDER=app.order CARGO_CRATE_NAME=my_app
	"$@" ORDERFILE_CRATE=my-app "$ROOT/tools/integration/orderfile-cc" -o app >called
	expect_lines called 'link --order app.order -- true -o app'
	"$@" ORDERFILE_CRATE=other "$ROOT/tools/integration/orderfile-cc" -o app >called
	expect_empty called
}

run_tests "$@"
