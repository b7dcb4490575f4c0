# shellcheck shell=sh
# Compares an ordered link with the plain one. readelf is the oracle.

# All of an ELF file that an order must not change: no address, and no size that padding affects.
# Under -s GNU ld leaves out the mark of GNU extensions, by which readelf names the flag R.
describe_elf() {
	readelf -hW "$1" | grep -E 'Class|Data|Type|Machine|Flags|Number of'
	readelf -SW "$1" | sed -n 's/^ *\[ *[0-9]*\] //p' | awk '{ sub(/R/, "o", $7); print $1, $2, $6, $7, $8, $NF }'
	readelf -lW "$1" | sed -E 's/0x[0-9a-f]+ +//g; /^Entry point/d'
	readelf -dW "$1" | sed -E 's/ +0x[0-9a-f]+$//; /^Dynamic section at/d'
	readelf -sW "$1" | awk '$4 != "FILE" && $1 ~ /:$/ { $1 = $2 = ""; print }' | sort
}

# Every file under the current directory, and what can be compared of it.
describe_files() {
	find . -type f -printf '%p %m\n' | sort
	describe_elf out
	find . -name '*.su' -o -name '*.d' | sort | xargs -r cat | tr -s ' \\\n' '\n' | tr -d : |
		grep -vx app.order | sort -u
	find . -name '*.dwo' | sort | xargs -r wc -c
}

# expect_same_as_plain COMMAND...: runs it on copies of inputs/, which leaves plain/ and ordered/.
expect_same_as_plain() {
	echo "command: $*"
	rm -rf plain ordered
	for way in plain ordered; do
		cp -R inputs here
		(
			cd here || exit
			[ $way = plain ] || set -- orderfile link --order app.order -- "$@"
			"$@" >../stdout 2>../stderr || fail "$way: failed" "$(cat ../stderr)"
			describe_files
			grep -hv '^orderfile: ' ../stdout ../stderr || true
		) >$way.description
		mv here $way
	done
	expect_same_file ordered.description plain.description
	! cmp -s plain/out ordered/out || fail 'the order changed nothing'
}

# expect_links COUNT: by what the last `link` has said.
expect_links() {
	expect_equal "$(($(grep -c 'linking again' stderr || true) + 1))" "$1"
}

# expect_enclosed BINARY START END NAME...
expect_enclosed() {
	nm -n "$1" | awk -v start="$2" -v end="$3" '{ at[$3] = "x" $1 }
		END { for (name in at) if (at[name] >= at[start] && at[name] < at[end]) print name }' |
		sed 's/.*/<&>/' >enclosed
	shift 3
	for name; do
		expect_text enclosed "<$name>"
	done
}
