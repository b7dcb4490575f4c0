#!/bin/sh
# Stripped files with their debug files, and nm listings, in place of a binary with symbols.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"

# split NAME: makes NAME.debug and NAME.stripped.
split() {
	objcopy --only-keep-debug "$1" "$1.debug"
	strip -o "$1.stripped" "$1"
}

setup_suite() {
	build_c app gcc -g
	build_c other gcc -g -O1
	build_c anonymous gcc -g -Wl,--build-id=none
	build_c anonymous-other gcc -g -O1 -Wl,--build-id=none
	for name in app other anonymous anonymous-other; do
		split $name
	done
	coverage_json app | jq '.functions | map(del(.module))' >app.json
}

# expect_whole_answer BINARY [OPTION...]: the same functions and lines as app has.
expect_whole_answer() {
	expect_status 0 coverage_json "$@"
	jq '.functions | map(del(.module))' stdout >functions.json
	expect_same_file functions.json "$SUITE/app.json"
}

# store_by_build_id DEBUG-FILE STORE: puts it where app's debug file belongs.
store_by_build_id() {
	place=$2/.build-id/$(readelf -n "$SUITE/app" | sed -n 's/.*Build ID: \(..\)/\1\//p').debug
	mkdir -p "${place%/*}"
	cp "$1" "$place"
}

test_stripped_file_alone_is_refused_with_the_way_out() {
	expect_status 2 coverage_json "$SUITE/app.stripped"
	expect_text stderr app.stripped stripped --debug-file
}

test_named_debug_file_or_unstripped_copy() {
	expect_whole_answer "$SUITE/app.stripped" --debug-file "$SUITE/app.debug"
	expect_whole_answer "$SUITE/app.stripped" --debug-file "$SUITE/app"
}

test_debug_file_of_another_build_is_refused() {
	for binary in app.stripped app; do
		expect_status 2 coverage_json "$SUITE/$binary" --debug-file "$SUITE/other.debug"
		expect_text stderr other.debug 'build id'
	done
	expect_status 2 coverage_json "$SUITE/app.stripped" --debug-file "$SUITE/app.stripped"
	expect_text stderr 'stripped too'
	expect_status 2 coverage_json "$SUITE/app.stripped" --debug-file absent.debug
	expect_text stderr absent.debug 'No such file'
}

test_debug_link_is_followed_to_each_usual_place() {
	mkdir -p root/bin/.debug root/usr/lib/debug/bin
	objcopy --add-gnu-debuglink="$SUITE/app.debug" "$SUITE/app.stripped" root/bin/app
	ln -s root/bin/app link
	for place in bin bin/.debug usr/lib/debug/bin; do
		cp "$SUITE/app.debug" root/$place
		expect_whole_answer link --root root
		rm root/$place/app.debug
	done
}

test_build_id_finds_the_debug_file_in_a_store() {
	store_by_build_id "$SUITE/app.debug" root/usr/lib/debug
	expect_whole_answer "$SUITE/app.stripped" --root root
	expect_whole_answer "$SUITE/app.stripped" --debug-file root/usr/lib/debug
}

test_named_directory_is_searched_by_build_id_whatever_the_names() {
	mkdir ship
	cp "$SUITE/app.stripped" "$SUITE/other.stripped" "$SUITE/other.debug" "$SOURCES/app.c" ship
	expect_status 2 coverage_json ship/app.stripped --debug-file ship
	expect_text stderr 'ship has no symbols for it'
	cp "$SUITE/app.debug" ship/symbols
	expect_whole_answer ship/app.stripped --debug-file ship
	for program in app other; do
		orderfile record --debug-file ship -o $program.trace -- ship/$program.stripped
	done
	expect_status 0 orderfile coverage --format json --debug-file ship app.trace other.trace
	expect_json stdout '[.modules[].covered > 0] == [true, true]'
}

test_stale_linked_file_is_refused_unless_the_right_one_is_found_too() {
	objcopy --add-gnu-debuglink="$SUITE/app.debug" "$SUITE/app.stripped" app
	cp "$SUITE/other.debug" app.debug
	expect_status 2 coverage_json app
	expect_text stderr app.debug 'build id'
	store_by_build_id "$SUITE/app.debug" store
	expect_whole_answer app --debug-file store
}

test_partly_stripped_file_gets_the_rest_from_its_debug_file() {
	cp "$SUITE/app.debug" .
	for part in --strip-debug --discard-all; do
		objcopy --strip-debug $part --add-gnu-debuglink=app.debug "$SUITE/app" app
		expect_whole_answer app
	done
}

test_without_build_ids_the_checksum_or_the_code_decides() {
	cp "$SUITE/anonymous.debug" app.debug
	objcopy --add-gnu-debuglink=app.debug "$SUITE/anonymous.stripped" app
	expect_status 0 coverage_json app
	expect_no_text stderr warning
	echo >>app.debug
	expect_status 2 coverage_json app
	expect_text stderr checksum
	expect_status 0 coverage_json app --debug-file "$SUITE/anonymous"
	expect_status 2 coverage_json "$SUITE/anonymous.stripped" \
		--debug-file "$SUITE/anonymous-other.debug"
	expect_text stderr 'code differs'
	expect_status 0 coverage_json "$SUITE/anonymous.stripped" --debug-file app.debug
	expect_text stderr warning --build-id
}

test_the_file_that_ships_is_recorded_and_reported_on() {
	orderfile record -o whole.trace -- "$SUITE/app"
	orderfile generate whole.trace -o whole.order
	cp "$SUITE/app.stripped" app
	orderfile record --debug-file "$SUITE/app.debug" -o app.trace -- ./app
	orderfile generate app.trace -o app.order
	expect_same_file app.order whole.order
	expect_status 0 orderfile coverage --by name --debug-file "$SUITE/app.debug" app.trace
	expect_text stdout "never_called  $SOURCES/app.c:"
	expect_status 0 orderfile pages --debug-file "$SUITE/app.debug" app.trace
	expect_status 2 orderfile functions --lines --debug-file "$SUITE/other.debug" app.trace
	expect_text stderr other.debug 'build id'
	expect_status 125 orderfile record --debug-file "$SUITE/other.debug" -o bad.trace -- ./app
	expect_text stderr 'build id'

	cp "$SUITE/app.debug" .
	objcopy --add-gnu-debuglink=app.debug app
	orderfile record -o linked.trace -- ./app
	orderfile generate -b app linked.trace -o linked.order
	expect_same_file linked.order whole.order
}

test_two_stripped_builds_are_compared_through_their_debug_files() {
	echo main >order
	set -- --old-binary "$SUITE/other.stripped" --new-binary "$SUITE/app.stripped" order order
	orderfile diff --old-binary "$SUITE/other" --new-binary "$SUITE/app" order order >expected
	expect_status 0 orderfile diff --debug-file "$SUITE" "$@"
	expect_same_file stdout expected
	expect_status 2 orderfile diff --debug-file "$SUITE/app.debug" "$@"
	expect_text stderr other.stripped 'build id' directory
	expect_status 0 orderfile patch --debug-file "$SUITE" --old-binary "$SUITE/other.stripped" \
		order "$SUITE/app.stripped"
	expect_lines stdout .text.main ''
}

shape_of() {
	coverage_json "$1" | jq -c '.functions[] | [.address, .size, .aliases, .covered]'
}

test_every_style_of_listing_gives_the_functions_of_the_elf_file() {
	build_cxx widgets g++ -fuse-ld=lld -fPIC -shared
	for binary in "$SUITE/app" widgets; do
		shape_of "$binary" >expected
		for tool in nm llvm-nm; do
			for style in '-n' '-f posix' '-n -f sysv' '--reverse-sort'; do
				# shellcheck disable=SC2086
				$tool -S $style "$binary" >listing
				shape_of listing >actual
				expect_same_file actual expected
			done
		done
	done
}

test_thumb_listings_agree_with_the_elf_file() {
	echo 'int one(int n) { return n + 1; } int main(int n) { return n * n; }' >thumb.c
	clang --target=armv7-linux-gnueabi -mthumb -O1 -nostdlib -shared -fuse-ld=lld thumb.c -o app
	shape_of app >expected
	for tool in nm llvm-nm; do
		$tool -S -n app >listing
		shape_of listing >actual
		expect_same_file actual expected
	done
}

test_listing_serves_a_recording_in_every_kind_of_command() {
	orderfile record -o app.trace -- "$SUITE/app"
	nm -S -n "$SUITE/app" >app.nm
	for command in functions generate 'coverage --format qtools'; do
		# shellcheck disable=SC2086
		orderfile $command -b "$SUITE/app" app.trace >expected
		# shellcheck disable=SC2086
		nm -S -n "$SUITE/app" | orderfile $command -b /dev/stdin app.trace >actual
		expect_same_file actual expected
	done
	pages=$(orderfile pages --page-size 64 --format json app.trace | jq .traces[0].pages)
	expect_status 0 orderfile pages --page-size 64 --format json -b app.nm app.trace
	expect_json stdout ".traces[0].pages == $pages"
}

test_listing_keeps_twin_statics_and_their_cold_parts_apart() {
	echo 'void abort(void); static __attribute__((noipa)) int step(int n) { if (n > 9) abort(); return 0; }
		int CALLER(int n) { return step(n); }' >twin.c
	gcc -O2 -DCALLER=main -c twin.c -o one.o
	gcc -O2 -DCALLER=idle -c twin.c -o two.o
	gcc one.o two.o -o app
	nm -S -n app >app.nm
	expect_equal "$(grep -c step.cold app.nm)" 2
	orderfile record -o app.trace -- ./app
	orderfile coverage --format json app.trace | jq .summary >expected
	expect_status 0 orderfile coverage --format json -b app.nm app.trace
	expect_no_text stderr 'not the build'
	expect_json stdout ".summary == $(cat expected)"
}

test_demangled_listing_gives_no_false_coverage() {
	build_cxx widgets g++
	orderfile record -o widgets.trace -- ./widgets
	nm -S -n -C widgets >widgets.nm
	expect_status 2 orderfile coverage --module widgets -b widgets.nm widgets.trace
	expect_text stderr widgets.nm 'without -C'
}

test_other_files_are_refused() {
	expect_status 2 coverage_json "$SOURCES/app.c"
	expect_text stderr 'app.c:1: not an ELF file or an nm listing'
	echo '#!/bin/sh' >wrapper
	expect_status 2 coverage_json wrapper
	expect_text stderr 'wrapper: a script' .libs/
	nm -S -n "$SUITE/app" | iconv -t UTF-16 >wide.nm
	expect_status 2 coverage_json wide.nm
	expect_text stderr wide.nm UTF-8
}

test_decimal_listing_gets_a_warning() {
	{ seq -f 'int f%g(void) { return 1; }' 40 && echo 'int main(void) { return 0; }'; } >many.c
	cc many.c -o many
	echo main >names
	nm -S -t d many >decimal.nm
	nm -S many >hexadecimal.nm
	expect_status 0 orderfile functions -b decimal.nm names
	expect_text stderr 'decimal.nm: the numbers look decimal'
	expect_status 0 orderfile functions -b hexadecimal.nm names
	expect_no_text stderr warning
}

run_tests "$@"
