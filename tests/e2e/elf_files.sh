#!/bin/sh
# ELF files of both classes and byte orders, against readelf.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# A trace that names functions and nothing else, so that all the rest comes from the binary.
trace_of_names() {
	echo 'orderfile-trace 1 completed'
	echo 'run names order none none 1'
	echo 'module 0 (unknown) - unnamed'
	number=0
	for name; do
		echo "symbol $number 0 function - 0 - - $name"
		echo "first 0 $number"
		number=$((number + 1))
	done
	echo "end $((2 + 2 * number))"
}

# Prints "NAME ADDRESS SIZE" as readelf has them, less the bits in MASK.
readelf_says() {
	file=$1 mask=$2
	shift 2
	for name; do
		readelf -sW "$file" | awk -v name="$name" '$4 == "FUNC" && $NF == name { print $2, $3 }' |
			while read -r address size; do
				printf '%s 0x%x %d\n' "$name" "$((0x$address & ~mask))" "$size"
			done
	done
}

expect_agreement() {
	target=$1 mask=$2
	shift 2
	clang --target="$target" "$@" -O1 -nostdlib -static -fuse-ld=lld "$PROGRAMS/binary/shapes.c" -o app
	trace_of_names _start __open_table step split.cold orphan.cold table >names.trace
	expect_status 0 orderfile functions -b app --format json names.trace
	expect_json stdout '.functions[1].aliases == ["__open_table", "open_table"]'
	jq -r '.functions[] | "\(.name) \(.address) \(.size)"' stdout >actual
	readelf_says app "$mask" _start open_table step split orphan.cold >expected
	expect_equal "$(wc -l <expected)" 5
	expect_same_file actual expected
}

test_x86_64() {
	expect_agreement x86_64-linux-gnu 0
}

test_i386() {
	expect_agreement i386-linux-gnu 0
}

test_aarch64_with_mapping_symbols() {
	expect_agreement aarch64-linux-gnu 0
}

test_thumb_bit_is_cleared() {
	expect_agreement armv7-linux-gnueabi 1 -mthumb
	readelf -sW app | grep -qE '[13579bdf] +[0-9]+ FUNC .* open_table$'
}

test_big_endian_32_bit() {
	expect_agreement powerpc-linux-gnu 0
}

test_big_endian_64_bit() {
	expect_agreement aarch64_be-linux-gnu 0
}

test_unusable_files_get_one_message_each() {
	trace_of_names _start >names.trace
	cc -nostdlib "$PROGRAMS/binary/shapes.c" -o app
	cc -c "$PROGRAMS/binary/shapes.c" -o shapes.o
	strip app -o stripped
	head -c 5000 app >short
	printf '\211PNG\r\n' >picture.png
	echo old >app.order
	for case in 'stripped:strip' 'shapes.o:an object file' 'short:cut short' 'picture.png:ELF' \
		'absent:No such file'; do
		expect_status 2 orderfile generate -b "${case%%:*}" names.trace -o app.order
		expect_text stderr "orderfile: ${case%%:*}" "${case#*:}"
		expect_equal "$(wc -l <stderr)" 1
	done
	expect_lines app.order old
}

test_same_named_statics_are_told_apart_after_a_relink() {
	for file in one two; do
		echo "static int step(int x) { return x + '${file%??}'; }
		      int $file(int x) { return step(x); }" >$file.c
	done
	echo 'int one(int), two(int); int main(int n) { return n > 5 ? one(n) : !two(n); }' >main.c
	cc main.c one.c two.c -o app
	orderfile record -o app.trace -- ./app
	cc two.c main.c one.c -o relinked
	expect_status 0 orderfile functions -b relinked --format json app.trace
	expect_text stderr 'matched by name'
	first_step=$(readelf_says relinked 0 step | head -n 1 | cut -d ' ' -f 2)
	expect_json stdout "[.functions[] | select(.name == \"step\").address] == [\"$first_step\"]"
}

run_tests "$@"
