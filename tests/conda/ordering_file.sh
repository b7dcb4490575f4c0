#!/bin/sh
# GNU ld 2.43 and later, from $CONDA_TOOLS.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"

setup_suite() {
	prepare_app
	mkdir new
	ln -s "$CONDA_TOOLS"/bin/*-ld.bfd new/ld
	gcc -Bnew main.o app.o parts.o -o app -Wl,-Map,app.map
	orderfile record -o app.trace -- ./app
}

test_ordering_file_is_obeyed_with_and_without_a_map() {
	copy_app
	orderfile generate --linker bfd-2.43 "$SUITE/app.trace" -o guessed
	orderfile generate --linker bfd-2.43 --map "$SUITE/app.map" "$SUITE/app.trace" -o exact
	for order in guessed exact; do
		gcc -B"$SUITE/new" main.o app.o parts.o -o app -Wl,--section-ordering-file,$order
		expect_run app _start main run first second helper helper third fourth fifth rare
		expect_app_runs ./app
		expect_status 0 orderfile check $order app
	done
}

test_link_drives_the_new_linker() {
	copy_app
	link_app gcc -B"$SUITE/new" main.o app.o parts.o -o app -Wl,--fatal-warnings
	expect_app_ordered app
	expect_app_runs ./app
}

run_tests "$@"
