#!/bin/sh
# Debug information as distributions ship it: compressed, shared by dwz, embedded, or in a package.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"

# Relative paths, so that the compilation directory matters.
setup_suite() {
	cp -R "$SOURCES" src
	(cd src && g++ -O2 -g widgets.cc -o ../widgets && g++ -O1 -g widgets.cc -o ../sibling)
	positions_of widgets >positions
	expect_text positions "$PWD/src/widgets.hh"
}

positions_of() {
	coverage_json "$@" | jq -r '.functions[] | "\(.address) \(.file) \(.line)"'
}

# expect_all_positions BINARY [OPTION...]
expect_all_positions() {
	positions_of "$@" >positions 2>warnings
	expect_no_text warnings warning
	expect_same_file positions "$SUITE/positions"
}

# in_store BINARY STORE: the place of its debug file.
in_store() {
	store_id=$(readelf -n "$1" | awk '/Build ID/ { print $3 }')
	mkdir -p "$2/.build-id/$(echo "$store_id" | cut -c 1-2)"
	echo "$2/.build-id/$(echo "$store_id" | sed 's|..|&/|').debug"
}

test_sections_that_shrink_a_hundredfold() {
	objcopy --dump-section .debug_str=texts "$SUITE/widgets" plain
	head -c 4000000 /dev/zero >>texts
	objcopy --update-section .debug_str=texts plain
	for method in zlib zlib-gnu zstd; do
		objcopy --compress-debug-sections=$method plain app
		[ "$(wc -c <app)" -lt 100000 ] || fail "$method did not shrink it"
		expect_all_positions app
	done
}

test_compressed_sections_of_a_32_bit_big_endian_file() {
	printf '\n\nint main(void) { return 0; }\n' >main.c
	seq 100 | sed 's/.*/int variable_&;/' >>main.c
	clang --target=powerpc-linux-gnu -g -nostdlib -static -fuse-ld=lld -Wl,-e,main \
		-Wl,--compress-debug-sections=zlib main.c -o app
	readelf -SW app | grep -q 'debug_info.* C ' || fail 'nothing is compressed'
	coverage_json app >report
	expect_json report ".functions[0] | .file == \"$PWD/main.c\" and .line == 3"
}

# In the method, in the size, and in the stream.
test_damaged_compressed_section_is_a_warning() {
	for method in zlib zstd; do
		objcopy --compress-debug-sections=$method "$SUITE/widgets" whole
		start=$(readelf -SW whole | sed -n 's/.* \.debug_info *PROGBITS *0* \([0-9a-f]*\) .*/\1/p')
		for place in 0 14 24; do
			cp whole app
			printf '\177' | dd of=app bs=1 seek=$((0x$start + place)) conv=notrunc status=none
			expect_status 0 coverage_json app
			expect_text stderr 'app: some debug information cannot be read' '.debug_info is damaged'
		done
	done
}

test_dwz_within_one_file_and_with_a_shared_one() {
	for options in '' '-m shared.debug -r' '-m shared.debug -r --dwarf-5'; do
		cp "$SUITE/widgets" "$SUITE/sibling" .
		# shellcheck disable=SC2086
		dwz $options widgets sibling
		expect_all_positions widgets
	done
}

test_inlined_copies_are_the_same_after_dwz() {
	cp "$SUITE/widgets" "$SUITE/sibling" .
	orderfile record --inlined -o before.trace ./widgets
	dwz -m shared.debug -r widgets sibling
	orderfile record --inlined -o after.trace ./widgets
	for trace in before after; do
		awk '$1 == "inlined" || $1 == "watched" { print $1, $NF }' $trace.trace >$trace
	done
	expect_text before 'inlined 0x' 'watched inlined'
	expect_same_file after before
}

test_missing_or_foreign_shared_file_is_named_and_leaves_no_placeholder() {
	cp "$SUITE/widgets" "$SUITE/sibling" .
	dwz -m shared.debug -r widgets sibling
	for stand_in in '' sibling; do
		rm -f shared.debug
		[ -z "$stand_in" ] || cp "$stand_in" shared.debug
		expect_status 0 coverage_json widgets
		expect_text stderr 'is in shared.debug, which was not found'
		expect_json stdout '[.functions[].file | values] | length > 0 and
			all(test("^(.*/src/)?widgets[.](cc|hh)$"))'
	done
}

test_unpacked_debug_package() {
	cp "$SUITE/widgets" "$SUITE/sibling" .
	store=package/usr/lib/debug
	mkdir -p $store/.dwz/x86_64-linux-gnu
	dwz -m $store/.dwz/x86_64-linux-gnu/widgets.debug \
		-M /usr/lib/debug/.dwz/x86_64-linux-gnu/widgets.debug widgets sibling
	objcopy --only-keep-debug --compress-debug-sections widgets "$(in_store widgets $store)"
	strip widgets
	expect_all_positions widgets --debug-file package
	expect_all_positions widgets --debug-file $store
	expect_all_positions widgets --debug-file "$(in_store widgets $store)"
	expect_all_positions widgets --root package
	expect_status 0 orderfile record --debug-file package ./widgets
}

test_build_id_that_is_only_in_a_segment() {
	objcopy --only-keep-debug "$SUITE/widgets" "$(in_store "$SUITE/widgets" store)"
	llvm-objcopy --strip-sections "$SUITE/widgets" app
	expect_all_positions app --debug-file store
	orderfile record -o whole.trace "$SUITE/widgets"
	orderfile record -o bare.trace --debug-file store ./app
	orderfile generate whole.trace -o expected
	orderfile generate bare.trace -b app --debug-file store -o actual
	expect_same_file actual expected
}

# As Fedora does it: only the symbols that are not dynamic are kept.
test_embedded_symbols_are_joined_with_the_dynamic_ones() {
	build_c whole gcc -rdynamic
	nm -D -f just-symbols --defined-only whole >dynamic
	nm -f just-symbols --defined-only whole | grep -vxFf dynamic >others
	objcopy --only-keep-debug whole small
	objcopy -S --keep-symbols=others small
	xz small
	objcopy -S --add-section .gnu_debugdata=small.xz whole app
	for program in whole app; do
		orderfile record -o $program.trace ./$program
		orderfile coverage --format json $program.trace | jq -c '.functions[] | [.name, .size]' |
			sort >$program.functions
	done
	expect_text app.functions '"main"' '"step"'
	expect_same_file app.functions whole.functions

	head -c 100 small.xz >cut.xz
	objcopy --update-section .gnu_debugdata=cut.xz app
	expect_status 125 orderfile record ./app
	expect_text stderr '.gnu_debugdata are damaged'
}

test_lack_of_memory_is_not_called_damage() {
	# A sanitizer cannot start under a limit on its address space.
	limit='ulimit -v 65536'
	! nm "$BUILD/bin/orderfile" | grep -q __asan_init ||
		limit=ASAN_OPTIONS=exitcode=99:max_allocation_size_mb=64:allocator_may_return_null=1
	objcopy --dump-section .debug_str=texts "$SUITE/widgets" large
	head -c 80000000 /dev/zero >>texts
	objcopy --update-section .debug_str=texts large
	objcopy --compress-debug-sections=zstd large packed
	trace_of app main >app.trace
	expect_status 2 sh -c "$limit; orderfile coverage --format lcov -b packed app.trace"
	expect_text stderr 'out of memory'
	# This one needs only to be mapped, which a sanitizer's limit allows.
	sh -c "$limit; orderfile coverage --format lcov -b large app.trace" >stdout 2>stderr ||
		expect_text stderr 'large: out of memory'
}

run_tests "$@"
