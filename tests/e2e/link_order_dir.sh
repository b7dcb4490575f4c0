#!/bin/sh
# `link --order-dir` in front of every step of a build.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"

setup_suite() {
	prepare_app
}

prepare_orders() {
	copy_app
	mkdir orders
	cp app.order orders/app.order
	cp app.order orders/libapp.so.order
}

# expect_untouched COMMAND...: its status, its messages and the file `out` are as without `link`.
expect_untouched() {
	plain_status=0
	echo none >out
	"$@" >plain.stdout 2>plain.stderr <input || plain_status=$?
	mv out plain.out 2>/dev/null || : >plain.out
	echo none >out
	expect_status $plain_status orderfile link --order-dir orders -- "$@" <input
	[ -e out ] || : >out
	cmp out plain.out
	cmp stdout plain.stdout
	cmp stderr plain.stderr
}

test_output_gets_the_order_of_its_name() {
	prepare_orders
	mkdir bin
	expect_status 0 orderfile link --order-dir orders -- gcc main.o app.o parts.o -o bin/app
	expect_app_ordered bin/app
	expect_status 0 orderfile link --order-dir orders -- gcc -shared app.o parts.o -o libapp.so.1.2
	expect_app_ordered libapp.so.1.2
}

test_everything_else_runs_untouched() {
	prepare_orders
	echo 'int main(void) { return 0; }' >input
	expect_untouched gcc main.o app.o parts.o -o out
	expect_untouched gcc -x c -c - -o out
	expect_untouched gcc -E -x c -
	expect_untouched gcc --version
	expect_untouched clang -Wl,--version -o app
	expect_untouched gcc -r app.o parts.o -o out
	expect_untouched gcc main.o -o out
	echo @loop >loop
	expect_untouched gcc @loop
	expect_status 0 orderfile link --order-dir orders -- gcc -x c - -o conftest <input
	expect_empty stderr
	./conftest
}

test_mistakes_are_not_taken_for_a_missing_order() {
	prepare_orders
	expect_status 2 orderfile link --order-dir odrers -- gcc main.o app.o parts.o -o app
	expect_text stderr odrers 'no such directory'
	expect_status 2 orderfile link --order-dir orders --order app.order -- gcc main.o -o app
	expect_text stderr either
	echo gone >orders/app.order
	expect_status 1 orderfile link --order-dir orders -- gcc main.o app.o parts.o -o app
	test ! -e app
}

run_tests "$@"
