# shellcheck shell=sh
# What readelf, callgrind and nm say about a program, for comparing with our own answers.

# function_addresses BINARY: those of the sized function symbols that are not fragments.
function_addresses() {
	readelf -sW "$1" | awk '($4 == "FUNC" || $4 == "IFUNC") && $3 != 0 && $7 != "UND" &&
		$8 !~ /\.cold(\.[0-9]+)?$/ { sub(/^0*/, "0x", $2); print $2 }' | sort -u
}

# executed_addresses PROGRAM ARGUMENT...: of each instruction of it that callgrind saw run. The
# program is named by its whole path, and its output goes to the file `plain`.
executed_addresses() {
	valgrind -q --tool=callgrind --dump-instr=yes --dump-line=no --compress-pos=no \
		--compress-strings=no --skip-plt=no --callgrind-out-file=callgrind.out "$@" >plain
	awk -v own="ob=$1" '/^ob=/ { is_own = $0 == own } is_own && /^0x/ { print $1 }' \
		callgrind.out | sort -u
}

# pages_by_nm BINARY PAGE_SIZE NAMES: "PAGES FLOOR" for the functions that the file NAMES lists.
pages_by_nm() {
	nm -S -t d "$1" | awk -v size="$2" '
		NR == FNR { ran[$1] = 1; next }
		NF == 4 && $4 in ran {
			bytes += $2
			for (page = int($1 / size); page <= int(($1 + $2 - 1) / size); page++)
				if (!touched[page]++)
					pages++
		}
		END { print pages, int((bytes + size - 1) / size) }' "$3" -
}
