# shellcheck shell=sh
# What the suites of the trace readers share: the program in programs/readers, and its true order.

# story_objects DIRECTORY COMPILER FLAG...: compiles the program into a new directory.
story_objects() {
	mkdir "$1"
	(
		cd "$1" || exit
		shift
		"$@" -O0 -ffunction-sections -fno-exceptions -c "$PROGRAMS/readers/story.c" \
			"$PROGRAMS/readers/render.c" "$PROGRAMS/readers/tables.cc"
	)
}

# Builds `app`, and `relinked` with other addresses.
link_story() {
	story_objects plain gcc -g -fPIE
	gcc plain/*.o -fuse-ld=lld -Wl,--build-id -o app
	gcc plain/tables.o plain/render.o plain/story.o -o relinked
}

# expect_story FILE NAME...: the file is the story up to its thread, followed by these names.
expect_story() {
	story_file=$1
	shift
	expect_lines "$story_file" main setup parse step render step use_tables _ZN5Table4findEi \
		_ZN5Table4findEPKc _Z3mixIlET_S0_ "$@"
}

# list_functions ARGUMENT...: leaves the mangled first calls in the file stdout.
list_functions() {
	expect_status 0 orderfile functions --no-demangle "$@"
}

# Leaves out what runs before and after main().
list_story() {
	list_functions "$@"
	grep -vE '^(_start|_init|_fini|frame_dummy|.*register_tm_clones|__do_global.*)$' stdout >story
}

# address_of BINARY NAME: in decimal.
address_of() {
	echo $((0x$(nm "$1" | awk -v name="$2" '$3 == name { print $1; exit }')))
}

# events ARGUMENT...: prints what the traces hold as native records, with names for numbers.
events() {
	orderfile merge "$@" 2>stderr >events.trace || fail "merge $*" "$(cat stderr)"
	awk '$1 == "symbol" { name[$2] = $9 }
		$1 == "stack" { for (i = 4; i <= NF; i++) $i = name[$i] }
		$1 == "edge" { $4 = name[$4] }
		$1 ~ /^(first|enter|exit|cost|edge)$/ { $3 = name[$3] }
		$1 == "run" { $0 = $1 " " $3 " " $4 " " $5 " " $6 }
		$1 !~ /^(orderfile-trace|module|loaded|symbol|end)$/' events.trace
}

# leaf_samples ARGUMENT...: prints "NAME COUNT" for each function that a sample ended in.
leaf_samples() {
	events "$@" | awk '$1 == "stack" { count[$NF] += $3 } $1 == "cost" { count[$3] += $4 }
		END { for (name in count) print name, count[name] }' | sort
}

# expect_total_cost EVENTS FILE KEY: the costs add up to the number after KEY in valgrind's file.
expect_total_cost() {
	expect_equal "$(awk '$1 == "cost" { sum += $4 } END { print sum + 0 }' "$1")" \
		"$(awk -v key="$3" '$1 == key { print $2 }' "$2")"
}

# expect_refusal TEXT ARGUMENT...: `functions` exits with 2 and a message that has the text.
expect_refusal() {
	refusal_text=$1
	shift
	expect_status 2 orderfile functions "$@"
	expect_text stderr "$refusal_text"
}

# expect_same_when_retyped FILE OPTION...: as Windows and editors save a file, it means the same.
expect_same_when_retyped() {
	clean_file=$1
	shift
	events "$@" "$clean_file" >clean.events
	mkdir -p retyped
	retyped_file=retyped/$(basename "$clean_file")
	{
		printf '\357\273\277'
		sed 's/$/ \r\n\r/' "$clean_file"
	} >"$retyped_file"
	events "$@" "$retyped_file" >retyped.events
	expect_same_file retyped.events clean.events
}
