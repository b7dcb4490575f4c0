# shellcheck shell=sh
# What LLVM's own tools say about basic blocks, for comparing with our own answers.

HEX='function hex(text,  i, n) {
	for (i = 3; i <= length(text); i++)
		n = 16 * n + index("0123456789abcdef", tolower(substr(text, i, 1))) - 1
	return n
}'

# mapped_blocks BINARY: "ADDRESS SIZE ID" for each block that is not empty, as a trace has them.
mapped_blocks() {
	"${READOBJ:-llvm-readobj-19}" --bb-addr-map "$1" | awk "$HEX"'
		$1 == "Base" { base = hex($3) }
		$1 == "ID:" { id = $2 }
		$1 == "Offset:" { offset = hex($2) }
		$1 == "Size:" && hex($2) { printf "0x%x %d %d\n", base + offset, hex($2), id }' | sort
}

recorded_blocks() {
	awk '$1 == "block" { print $4, $5, $6 }' "$1" | sort
}

# executed_pages BINARY ADDRESSES: "PAGES LIMIT" of 4 KiB for the x86-64 instructions at the
# addresses in that file. Their lengths are the disassembler's.
executed_pages() {
	objdump -d --insn-width=16 "$1" | awk -F '\t' "$HEX"'
		NR == FNR { ran[$1]; next }
		{ address = $1; gsub(/[ :]/, "", address) }
		("0x" address) in ran {
			start = hex("0x" address)
			size = split($2, unused, " ")
			bytes += size
			pages += !touched[int(start / 4096)]++
			pages += !touched[int((start + size - 1) / 4096)]++
		}
		END { print pages, int((bytes + 4095) / 4096) }' "$2" -
}

# The functions below build tests/programs/blocks, with $CLANG_CXX. Paths are relative, as in a list's `m`.
copy_sources() {
	cp -R "$PROGRAMS/blocks/." .
}

# cxx ARGUMENT...
cxx() {
	${CLANG_CXX:-clang++-19} -O2 -ffunction-sections "$@"
}

# split_app LINK-ARGUMENT...: links `app` with the files `order` and `blocks`.
split_app() {
	# shellcheck disable=SC2086 # the compiler may have options
	orderfile link --order order --blocks blocks -- ${CLANG_CXX:-clang++-19} -O2 \
		-ffunction-sections "$@" -o app
}

# train BINARY ARGUMENT...: makes `trace`, `order` and `blocks`, with any $EMULATOR.
train() {
	orderfile record --blocks -o trace ${EMULATOR:+"$EMULATOR"} "$@" >printed
	orderfile generate trace -o order --blocks-output blocks
}

# expect_same_behaviour BINARY BINARY: on every path of the program, most of them in cold parts.
expect_same_behaviour() {
	${EMULATOR:+"$EMULATOR"} "$1" a b c d e f g >first.printed
	timeout 60 ${EMULATOR:+"$EMULATOR"} "$2" a b c d e f g >second.printed
	expect_text first.printed 'caught text' 'caught 101' 'caught the next' 'unwound -102'
	expect_same_file second.printed first.printed
}

# expect_blocks_as_executed BINARY ARGUMENT...: `trace` has just the blocks in which callgrind sees
# an instruction run. It needs oracles.sh.
expect_blocks_as_executed() {
	executed_addresses "$@" >addresses
	mapped_blocks "$1" | awk "$HEX"'
		NR == FNR { ran[hex($1)]; next }
		{ for (i = 0; i < $2; i++) if ((hex($1) + i) in ran) { print; next } }' addresses - >expected
	orderfile record --blocks -o trace "$@" >printed
	expect_same_file printed plain
	recorded_blocks trace >actual
	expect_same_file actual expected
}

# expect_blocks_as_emulated BINARY ARGUMENT...: the same for AArch64, by qemu's own log. A landing
# pad may be entered at its second instruction.
expect_blocks_as_emulated() {
	orderfile record --blocks -o trace qemu-aarch64 "$@" >printed
	qemu-aarch64 -d in_asm -D log "$@" >printed
	mapped_blocks "$1" | awk "$HEX"'
		NR == FNR { if (sub(/:$/, "", $1) && $1 ~ /^0x/) ran[hex($1)]; next }
		hex($1) in ran || ($2 > 4 && (hex($1) + 4) in ran)' log - >expected
	recorded_blocks trace >actual
	expect_same_file actual expected
}

# expect_nothing_cold_runs BINARY ARGUMENT...: there are cold parts, and callgrind sees none run.
expect_nothing_cold_runs() {
	executed_addresses "$@" >addresses
	nm -S "$1" | awk "$HEX"'
		NR == FNR { ran[hex($1)]; next }
		$4 ~ /\.(cold|eh)$/ {
			parts++
			for (i = 0; i < hex("0x" $2); i++) if ((hex("0x" $1) + i) in ran) print $4
		}
		END { if (parts < 4) print "too few cold parts" }' addresses - >ran-cold
	expect_empty ran-cold
}

# train_scenarios BINARY OPTION...: makes `order` and `blocks` from three runs of scenarios.cc.
train_scenarios() {
	for each in a b c; do
		orderfile record --blocks -o $each.trace ${EMULATOR:+"$EMULATOR"} "$1" $each >printed
	done
	shift
	orderfile generate a.trace b.trace c.trace -o order --blocks-output blocks "$@"
}

# expect_same_scenarios BINARY BINARY: with exceptions that leave parts, and one in cold code.
expect_same_scenarios() {
	${EMULATOR:+"$EMULATOR"} "$1" a b c d e >first.printed
	timeout 60 ${EMULATOR:+"$EMULATOR"} "$2" a b c d e >second.printed
	expect_text first.printed 'caught text'
	expect_same_file second.printed first.printed
}
