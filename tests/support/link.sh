# shellcheck shell=sh
# What the suites of the linker spellings, `link` and `check` share. nm is their oracle.

SOURCES=$PROGRAMS/link
LINKERS='bfd gold lld'
# What tests/programs/link/app.c prints, and its functions in order of first call.
APP_OUTPUT=793
APP_ORDER='run first second helper third fourth fifth rare'
export SOURCES LINKERS APP_OUTPUT

# compile COMPILER [FLAG...]: makes main.o, app.o and parts.o.
compile() {
	"$@" -O2 -c "$SOURCES/main.c" "$SOURCES/app.c" "$SOURCES/parts.c"
}

# The usual objects, and their order file, for setup_suite.
prepare_app() {
	compile gcc -ffunction-sections -fPIC
	write_app_order
}

write_app_order() {
	for name in $APP_ORDER; do
		printf '.text.%s\n\n' "$name"
	done >app.order
}

copy_app() {
	cp "$SUITE/main.o" "$SUITE/app.o" "$SUITE/parts.o" "$SUITE/app.order" .
}

# code_names BINARY: the functions by address, on one line, without LTO's suffixes.
code_names() {
	nm -n "$1" | sed -n 's/^[0-9a-f]* [tTW] //p' |
		grep -v -e '^\$' -e _alias -e '\.localalias' -e '^__ordered_text' |
		sed -E 's/\.(lto_priv\.|llvm\.)?[0-9]+$//' | tr '\n' ' '
}

# expect_run BINARY NAME...: these functions follow each other, with nothing between.
expect_run() {
	run_names=" $(code_names "$1")"
	shift
	case $run_names in
	*" $* "*) ;;
	*) fail "expected to be together: $*" "got:$run_names" ;;
	esac
}

# expect_app_ordered BINARY: nm and `check` agree that it follows app.order.
expect_app_ordered() {
	expect_run "$1" run first second helper helper third fourth fifth rare
	expect_status 0 orderfile check --format json app.order "$1"
	expect_json stdout '.listed == 9 and .placed == 9 and .problems == []'
}

# expect_app_runs COMMAND...
expect_app_runs() {
	app_printed=$("$@") || fail "$* exited with $?"
	expect_equal "$app_printed" "$APP_OUTPUT"
}

# link_app ARGUMENT...: links through `orderfile link` with app.order, which must succeed.
link_app() {
	expect_status 0 orderfile link --order app.order -- "$@"
}

# link_by_hand LINKER FILE ARGUMENT...: gives gcc a file in that linker's own spelling.
link_by_hand() {
	case $1 in
	bfd) hand_flag=-T ;;
	gold) hand_flag=--section-ordering-file ;;
	lld) hand_flag=--symbol-ordering-file ;;
	esac
	hand_linker=$1 hand_file=$2
	shift 2
	gcc -fuse-ld="$hand_linker" -Wl,"$hand_flag,$hand_file" "$@"
}

# The examples find the integrations by relative paths.
enter_example() {
	mkdir examples tools
	cp -R "$ROOT/examples/$1" examples/
	cp -R "$ROOT/tools/integration" tools/
	cd "examples/$1" || return
}
