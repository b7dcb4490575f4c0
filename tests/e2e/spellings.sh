#!/bin/sh
# One list of spellings gets the same answer from every command.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

setup_suite() {
	cat >app.cc <<-'EOF'
		#include <string>
		#define KEPT __attribute__((noipa))
		volatile int sink;
		struct Node {};
		namespace ui {
		KEPT void draw(const char *) { sink = 1; }
		template <class T> KEPT int mix(T n) { return sink + n; }
		struct W { KEPT int size() const { return sink + 2; } };
		KEPT std::string label() { return {}; }
		}
		template <class T> KEPT void pack(T) { sink = 3; }
		KEPT void visit(Node) { sink = 4; }
		KEPT bool operator==(Node, Node) { return sink; }
		extern "C" KEPT void plain() { sink = 5; }
		KEPT void work() __asm__("work.specialized.1");
		void work() { sink = 6; }
		int main() {
			ui::draw(""); ui::mix(1L); ui::W().size(); ui::label(); pack(1); visit({});
			plain(); work();
			return Node() == Node() && false;
		}
	EOF
	g++ -O2 -ffunction-sections app.cc -o app
	orderfile record -o app.trace -- ./app 2>stderr
	cat >table <<-'EOF'
		_ZN2ui4drawEPKc|_ZN2ui4drawEPKc
		_ZN2ui4drawEPKc|ui::draw
		_ZN2ui4drawEPKc|ui::draw(char const*)
		_ZN2ui4drawEPKc|ui::draw(char const *)
		_ZN2ui3mixIlEEiT_|ui::mix
		_ZN2ui3mixIlEEiT_|ui::mix<long>
		_ZN2ui3mixIlEEiT_|ui::mix<long>(long)
		_ZN2ui3mixIlEEiT_|int ui::mix<long>(long)
		_ZNK2ui1W4sizeEv|ui::W::size
		_ZNK2ui1W4sizeEv|ui::W::size()
		_ZNK2ui1W4sizeEv|ui::W::size() const
		_ZN2ui5labelB5cxx11Ev|ui::label()
		_ZN2ui5labelB5cxx11Ev|ui::label[abi:cxx11]()
		_Z4packIiEvT_|pack
		_Z4packIiEvT_|pack<int>
		_Z5visit4Node|visit
		_Zeq4NodeS_|operator==(Node, Node)
		plain|plain
		plain|.text.plain
		plain|.text.hot.plain
		plain|plain/1
		plain|plain/app.cc/1
		work.specialized.1|work
		work.specialized.1|.text.work
		|ui::absent
		|ui::draw(int)
		|ui::mix<int>
		|draw
		|plai
	EOF
}

# each_spelling CHECK: runs it with the symbol, which is empty if there is none, and the spelling.
each_spelling() {
	while IFS='|' read -r symbol spelling; do
		echo "spelling: $spelling"
		printf '%s\n' "$spelling" >list
		"$1" "$symbol" "$spelling" </dev/null
	done <"$SUITE/table"
}

# An order file must be mostly mangled, since linkers read it.
with_order_file() {
	printf '%s\n' _Z4goneIiEvv _Z4goneIlEvv >>list
	expect_status 0 orderfile patch --format json list "$SUITE/app"
	expect_equal "$(jq -r '[.functions[].name] | join(" ")' stdout)" "$1"
}

with_require() {
	expect_status "$([ -n "$1" ] && echo 0 || echo 1)" \
		orderfile coverage --summary --require list "$SUITE/app.trace"
}

with_filter() {
	orderfile functions --format json --include "$2" "$SUITE/app.trace" >stdout 2>stderr || true
	expect_equal "$(jq -r '[.functions[].name] | join(" ")' stdout)" "$1"
}

with_trace() {
	echo main >>list
	expect_status 0 orderfile generate -b "$SUITE/app" list
	expect_equal "$(sed -n 's/^.text.//p' stdout | xargs)" "${1:+$1 }main"
}

test_order_file() {
	each_spelling with_order_file
}

test_require() {
	each_spelling with_require
}

test_filter() {
	each_spelling with_filter
}

test_trace_by_names() {
	each_spelling with_trace
}

test_every_list_takes_the_same_comments() {
	printf '\357\273\277// start\r\nmain # entry\r\n/* two */\r\n  plain // early\r\nx86_64:app.o:work /* last */' >list
	expect_status 0 orderfile patch --max-missing 0 list "$SUITE/app"
	mv stdout patched
	expect_status 0 orderfile coverage --summary --require list "$SUITE/app.trace"
	expect_status 0 orderfile generate --input-format names -b "$SUITE/app" list
	expect_same_file stdout patched
}

test_required_function_is_not_met_by_one_with_other_parameters() {
	echo _ZN2ui4drawEi >list
	expect_status 1 orderfile coverage --summary --require list "$SUITE/app.trace"
}

test_names_of_any_language_are_read_back() {
	cat >names <<-'EOF'
		main.main
		type..eq.[2]interface {}
		type:.eq.struct { a int; b chan<- string }
		go:itab.*os.File,io.Reader
		gopkg.in/yaml%2ev2.(*operator).run-fm
		main.Map[go.shape.struct { a int },go.shape.<-chan int]
		-[Widget draw:with:]
		__22-[Widget draw:]_block_invoke
		<fn() -> T as core::ops::Fn>::call::{closure#0}
		bool operator< <int>(A<int>, A<int>) [clone .isra.0]
		$s4main3fooyyF
		kfun:app#main(kotlin.Array<kotlin.String>){}
		array_list.ArrayList(u8,null).append
		julia_push!_123
		.omp_outlined.
	EOF
	expect_status 0 orderfile functions names
	expect_same_file stdout names
}

test_file_without_a_readable_name_is_refused() {
	printf '%s\n' 'text = LOAD ?RXO;' 'text: .text%plain;' >sun.map
	ld --verbose | sed '1,/^====/d; /^====/,$d' >default.ld
	for file in sun.map default.ld; do
		expect_status 2 orderfile patch $file "$SUITE/app"
		expect_text stderr "$file: no name of a function can be read"
		expect_status 2 orderfile diff $file $file
	done
}

# Sanitizers reserve terabytes, so this compares the memory that was touched.
test_memory_grows_in_step_with_same_named_statics() {
	cat >one.c <<-'EOF'
		static volatile int v;
		__attribute__((constructor)) static void init(void) { v = 1; }
		__attribute__((alias("init"), used)) static void also(void);
	EOF
	echo 'int main(void) { return 0; }' >old.c
	echo '__attribute__((constructor)) void added(void) {} int main(void) { return 0; }' >new.c
	cc -O1 -c one.c
	yes one.o | head -n 100 | xargs ld -r -o some.o
	for hundreds in 10 80; do
		yes some.o | head -n $hundreds | xargs ld -r -o all.o
		cc old.c all.o -o old
		cc new.c all.o -o new
		orderfile record -o old.trace -- ./old 2>stderr
		expect_status 0 env time -f %M -o "peak$hundreds" orderfile coverage --summary -b new old.trace
	done
	[ "$(cat peak80)" -lt $((8 * $(cat peak10))) ] || fail "peaks in KiB: $(cat peak10 peak80)"
}

run_tests "$@"
