#!/bin/sh
# Reading order files: every spelling, and the ways in which people save them.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

setup_suite() {
	cat >app.cc <<-'EOF'
		#include <cstdlib>
		#define KEPT extern "C" __attribute__((noinline))
		volatile int sink;
		struct Widget { __attribute__((noinline)) Widget(int); };
		Widget::Widget(int n) { sink = n; }
		KEPT __attribute__((cold)) void complain(int n) { sink = -n; }
		KEPT __attribute__((hot)) void emit(int n) { sink += n; }
		KEPT void parse(int n) { if (n > 9) { complain(n); complain(sink); abort(); } sink ^= n; }
		KEPT void startup(int n) { sink *= n; }
		int main(int n, char **) { Widget w(n); parse(n); emit(n); startup(n); }
	EOF
	g++ -O2 -ffunction-sections app.cc -o app -Wl,-Map,app.map
	nm app | grep -q parse.cold
	printf '.text.%s\n\n' parse main emit complain >clean.order
}

# expect_functions ORDER NAME...: patch finds these, in this order, and misses nothing.
expect_functions() {
	expect_status 0 orderfile patch --format json "$1" "$SUITE/app"
	shift
	expect_json stdout '.summary.exact == .summary.names'
	expect_equal "$(jq -r '[.functions[].name] | join(" ")' stdout)" "$*"
}

test_every_spelling_that_is_written_reads_back() {
	printf '%s\n' parse _ZN6WidgetC1Ei main emit startup complain parse.cold >names
	orderfile patch names "$SUITE/app" -o portable 2>stderr
	for linker in lld gold bfd bfd-2.43; do
		orderfile patch --linker "$linker" portable "$SUITE/app" -o guessed 2>stderr
		orderfile patch --linker "$linker" --map "$SUITE/app.map" portable "$SUITE/app" -o exact 2>stderr
		for file in guessed exact; do
			expect_status 0 orderfile patch --max-missing 0 "$file" "$SUITE/app"
			expect_same_file stdout portable
		done
	done
}

test_files_as_people_save_them_read_like_clean_ones() {
	printf '\357\273\277# the start\r\n\r\n  .text.parse \t\r\n\t.text.main # entry\r\n' >saved
	printf '/* two\r\nlines */\r\n.text.parse\r\n// hot\r\nemit /* loop */\r\n\r\n\r\n.text.complain' >>saved
	expect_functions saved parse main emit complain
}

test_script_with_comments_markers_and_the_default_tail() {
	cat >script <<-'EOF'
		/* *(.text.startup.ignored) */
		SECTIONS { .text.ordered : ALIGN(0x1000) {
		  HIDDEN(hot_start = .);
		  # a note
		  KEEP(*(".text.parse"))  *app.o( .text.main
		      .text.hot.main .text.startup.main )
		  *(EXCLUDE_FILE(*other.o) .text.hot.emit)
		  size = SIZEOF(.text.ordered);
		  *(.text.unlikely .text.*_unlikely .text.unlikely.*)
		  *(.text.exit .text.exit.*) *(.text.startup .text.startup.*) *(SORT(.text.sorted.*))
		  *(.text .stub .text.* .gnu.linkonce.t.*)
		} } INSERT BEFORE .text;
	EOF
	expect_functions script parse main emit
}

test_list_of_statements() {
	printf '*crt1.o(.text)\n' >list
	printf '*(.text.%s)\n' emit parse >>list
	expect_functions list _start emit parse
}

test_names_and_statements_may_be_mixed() {
	printf '%s\n' '*(.text.emit) // "hot (' 'main # added' '*(.text.parse' '  other)' .text.complain >list
	expect_functions list emit main parse complain
	printf '%s\n' main '*(.text.hot.emit)' parse >list
	expect_functions list main emit parse
	printf '%s\n' SECTIONS '{' .text.ordered ': {' start.o '*(.text.emit)' '}' '}' >script
	expect_functions script emit
}

test_apple_style_with_and_without_objects() {
	printf '%s\n' app.o:_emit 'arm64:libx.a(app.o):_parse' x86_64:__ZN6WidgetC1Ei >objects
	expect_functions objects emit parse _ZN6WidgetC1Ei
	printf '%s\n' _main _parse >bare
	expect_functions bare main parse
	printf '%s\n' '-[View draw:]' '+[View load]' _main >methods
	expect_status 0 orderfile patch methods "$SUITE/app"
	expect_lines stdout .text.main ''
}

test_unlikely_section_is_the_cold_part_unless_it_is_one_guess_of_several() {
	printf '.text.%s\n' parse unlikely.complain unlikely.parse >exact
	expect_functions exact parse complain parse.cold
	printf '.text.%s\n' hot.parse unlikely.parse parse >guessed
	expect_functions guessed parse
}

test_name_is_tried_as_written_before_a_prefix_is_taken_off() {
	printf '%s\n' '10 8 T hot.path' '20 8 T path' '30 8 t exit.part.1' '40 8 T a*b' >listing
	printf '.text.%s\n' hot.path exit.part.0 'a[*]b' >order
	sed -i 's/^/00000000000000/; s/ 8/ 0000000000000008/' listing
	expect_status 0 orderfile patch order listing
	expect_lines stdout .text.hot.path '' .text.exit.part.1 '' '.text.a*b' ''
}

test_wildcards_and_shared_sections() {
	printf '.text%s\n' '._ZN6Widget*' .hot '*.emit' '*' >order
	expect_functions order _ZN6WidgetC1Ei emit
	expect_text stderr '.text.hot names no single function'
}

test_demangled_names_are_refused_by_that_name() {
	printf '%s\n' main 'Widget::Widget(int)' parse >readable
	expect_status 2 orderfile patch readable "$SUITE/app"
	expect_text stderr readable:2 demangled 'Widget::Widget(int)'
	expect_status 2 orderfile diff "$SUITE/clean.order" readable
	expect_text stderr readable:2 demangled
	expect_refusal 'DRAW(int)\nmain\n' bad:1 demangled
}

# expect_refusal CONTENT TEXT...
expect_refusal() {
	printf '%b' "$1" >bad
	shift
	expect_status 2 orderfile patch bad "$SUITE/app"
	expect_text stderr "$@"
}

test_damaged_files_get_the_line_and_the_cause() {
	expect_refusal '*(.text.a)\n*(.text.b\n' bad:2 'never closed'
	expect_refusal '*(.text.a)\n*(".text.b)\n' bad:2 quote
	expect_refusal '*(.text.a))\n' bad:1 'closes nothing'
	expect_refusal 'main\n/* open\nparse\n' bad:2 comment
	expect_refusal 'main\rparse\r' bad:1 'CR alone'
	expect_refusal 'main\nparse\remit\n' bad:2 'carriage return'
	expect_refusal 'main\n<<<<<<< HEAD\nparse\n' bad:2 'merge conflict'
	expect_refusal '*(.text.a)\n<<<<<<< HEAD\n*(.text.b)\n' bad:2 'merge conflict'
	expect_refusal '\0177ELF\02\01\01\0' 'this is a binary'
	expect_refusal 'orderfile-trace 1 completed\n' 'this is a trace'
}

test_stored_file_of_the_first_release_is_read_whole() {
	expect_functions "$ROOT/tests/data/portable-1.order" main _ZN6WidgetC1Ei parse startup
}

run_tests "$@"
