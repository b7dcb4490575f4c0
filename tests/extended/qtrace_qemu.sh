#!/bin/sh
# Calls inferred from an emulator trace, against what qemu ran.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/qtrace.sh
. "$ROOT/tests/support/qtrace.sh"

setup_suite() {
	build_trace_writer .
}

# Turns qemu's log of the blocks that it translated and ran into a script.
script_from_log() {
	awk '/^IN:/ { address = words = "" }
		/^0x/ {
			is_thumb = length($2) == 4
			if (address == "")
				address = substr($1, 3, 8)
			words = words " 0x" $2
			if (is_thumb && $2 ~ /^f/)
				words = words " 0x" $3
			code[address] = "+" is_thumb " 1" words
		}
		/^Trace/ { split($4, fields, "/"); print "run 0x" fields[2] code[fields[2]] }' "$1"
}

test_calls_of_compiled_code_as_qemu_ran_it() {
	for flags in '-O0 -marm' '-O2 -marm' '-O0 -mthumb' '-O2 -mthumb' '-O2 -march=armv4t'; do
		# shellcheck disable=SC2086 # the flags are several words
		clang --target=armv5te-linux-gnueabi $flags -nostdlib -static -fuse-ld=lld -o guest \
			"$PROGRAMS/qtrace/guest.c"
		qemu-arm -d in_asm,exec,nochain -D log ./guest
		rm -rf trace
		{
			echo 'mmap 0x10000 0x40000 0 /guest'
			script_from_log log
		} | qtrace_write trace 1
		orderfile profile --format json -r . trace |
			jq -r '.functions[] | "\(.name) \(.calls)"' | sort >calls
		expect_lines calls '_start 1' 'apply 1' 'callback 6' 'count_down 1' 'fibonacci 177' \
			'is_even 5' 'is_odd 5'
		orderfile tree --format json -r . trace >tree.json
		expect_json tree.json '[.nodes[] | select(.name == "fibonacci") | .calls] ==
			[1, 2, 4, 8, 16, 32, 52, 44, 16, 2] and
			[.nodes[] | select(.name == "callback" or .name == "apply") | .depth] == [1, 2]'
	done
}

run_tests "$@"
