# shellcheck shell=sh
# For the suites that record under qemu-user. They also need support/record.sh.

# use_target aarch64|thumb|arm|riscv64: sets what the other functions here build and run with.
use_target() {
	target_flags=
	case $1 in
	thumb | arm) triple=arm-linux-gnueabihf qemu=qemu-arm target_flags=-m$1 ;;
	*) triple=$1-linux-gnu qemu=qemu-$1 ;;
	esac
	export QEMU_LD_PREFIX="/usr/$triple"
}

# cross gcc|g++ ARGUMENT...
cross() {
	cross_driver=$triple-$1
	shift
	"$cross_driver" ${target_flags:+"$target_flags"} "$@"
}

build_guest() {
	cross gcc -O1 -pthread -fasynchronous-unwind-tables -Wl,--build-id -o guest \
		"$PROGRAMS/qemu/guest.c"
}

# Builds `host`, which links one library and loads two more, each by the name of a link.
build_host() {
	mkdir plugins
	cross gcc -O1 -shared -fPIC -DNAME=start -o libstart.so.1.2 "$SOURCES/plugin.c"
	cross gcc -O1 -shared -fPIC -DNAME=one -o plugins/libone.so "$SOURCES/plugin.c"
	cross gcc -O0 -shared -fPIC -DNAME=two -o plugins/8f3a "$SOURCES/plugin.c"
	ln -s libstart.so.1.2 libstart.so
	ln -s 8f3a plugins/libtwo.so
	cross gcc -O1 -o host "$SOURCES/host.c" -L. -lstart -Wl,-rpath,"$PWD"
}

# shellcheck disable=SC2034 # the suites link a library here, where qemu also loads it
LIBRARY_ADDRESS=0x30000000

# list_entries FILE...: the link addresses of their functions, as bare hex and without the Thumb bit.
list_entries() {
	readelf -sW "$@" | awk '($4 == "FUNC" || $4 == "IFUNC") && $3 != 0 && !/ UND / &&
		$NF !~ /\.cold$|_veneer$|_from_(thumb|arm)$/ {
			last = index("0123456789abcdef", substr($2, length($2)))
			sub(/^0*/, "", $2)
			print substr($2, 1, length($2) - 1) substr("0022446688aaccee", last, 1) }'
}

# logged_entries ENTRIES QEMU_ARGUMENT...: those in the file that ran, in order, by qemu's own log.
# The plugin has no part in it. Each instruction is a block of its own, translated just before it
# first runs. The guest's output goes to the file `plain`.
logged_entries() {
	logged_file=$1
	shift
	"$qemu" -singlestep -d trace:translate_block -D log "$@" >plain
	awk 'NR == FNR { is_entry[$1] = 1; next }
		{ gsub(/pc:0x0*|,/, "", $3) } is_entry[$3] && !seen[$3]++ { print "0x" $3 }' \
		"$logged_file" log
}

# expect_order PATTERN NAME...: of the functions in the file trace, those that match.
expect_order() {
	orderfile functions trace | grep -E "$1" >order
	shift
	expect_lines order "$@"
}

# expect_guest_recorded GUEST: each way to run, with $qemu.
expect_guest_recorded() {
	expect_unchanged 42 "$qemu" "$1" forks
	expect_order '^(step_|main$)' main step_first step_in_child step_last
	any_order=yes expect_unchanged 0 "$qemu" "$1" races
	expect_order ^step_ step_in_thread step_last
	expect_unchanged 137 "$qemu" "$1" is_killed
	expect_unchanged 0 "$qemu" "$1" has_no_descriptors
	expect_unchanged 0 "$qemu" "$1" shows_its_start
	expect_unchanged 42 "$qemu" -E EMULATOR="$(command -v "$qemu")" "$1" executes
	expect_unchanged 0 "$qemu" "$1" faults
	expect_order '^(step_|loads|fallen)' loads step_in_handler step_last
	expect_unchanged 0 "$qemu" "$1" faults_and_then_falls_through
	expect_order '^(step_|loads|fallen)' loads step_in_handler step_last fallen_into
}

# expect_libraries_recorded [QEMU_OPTION]... HOST: the plugins come one after another, at one
# address. A 64-bit guest is given an address again only if its space is limited.
expect_libraries_recorded() {
	expect_unchanged 0 --module=libstart.so --module=libone.so --module=libtwo.so \
		"$qemu" "$@" replaces_a_plugin
	expect_equal "$(orderfile functions trace | grep -c '^resolver')" 3
	grep -q 'libstart.so.1.2 [0-9a-f]* library$' trace || fail 'it is not marked as a library'
	grep -q '/host [0-9a-f]* -$' trace || fail 'the program is not marked as one'
}
