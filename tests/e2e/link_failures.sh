#!/bin/sh
# What `link` does with steps that are no link, and with links that go wrong.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/link.sh
. "$ROOT/tests/support/link.sh"

setup_suite() {
	prepare_app
}

# Makes out/app, an older output, and sends temporary files to tmp/.
prepare_old_output() {
	copy_app
	mkdir out tmp
	echo old >out/app
	touch -d 2001-01-01 out/app
	export TMPDIR="$PWD/tmp"
}

expect_old_output_and_no_litter() {
	expect_lines out/app old
	expect_equal "$(find out tmp -mindepth 1 -newermt 2002-01-01)" ''
}

test_other_steps_pass_through_without_reading_the_order() {
	copy_app
	rm app.order
	link_app gcc -O2 -c "$SOURCES/app.c" -o through.o
	gcc -O2 -c "$SOURCES/app.c" -o plain.o
	cmp through.o plain.o
	link_app gcc -r app.o parts.o -o joined.o
	link_app ar rcs libapp.a app.o
	link_app gcc "$SOURCES/parts.h" -o parts.h.gch
	link_app gcc main.o app.o parts.o -o /dev/null
	echo '-E -P -x c -' >flags
	echo __GNUC__ | link_app gcc @flags
	expect_lines stdout "$(gcc -dumpversion)"
	link_app gcc --version
	expect_equal "$(cat stdout stderr)" "$(gcc --version)"
	link_app gcc -v
	expect_status 7 orderfile link --order app.order -- sh -c 'exit 7'
}

test_failed_link_shows_its_messages_once() {
	prepare_old_output
	expect_status 2 orderfile link --order app.order -- gcc main.o -o out/app
	expect_equal "$(grep -c 'undefined reference' stderr)" 1
	expect_text stderr 'out/app: the link failed'
	expect_old_output_and_no_litter
}

test_warnings_are_shown_once() {
	copy_app
	link_app gcc main.o app.o parts.o -o app -Wl,-z,nonsense
	expect_equal "$(grep -c nonsense stderr)" 1
}

test_failed_check_keeps_the_old_output() {
	prepare_old_output
	compile gcc
	for linker in $LINKERS; do
		for flag in -pie -s -Wl,-Map,app.map; do
			expect_status 1 orderfile link --order app.order -- \
				gcc -fuse-ld="$linker" $flag main.o app.o parts.o -o out/app
			expect_text stderr -ffunction-sections
			expect_old_output_and_no_litter
		done
	done
	expect_status 1 orderfile link --order app.order -- gcc main.o app.o parts.o -o new -Wl,-M
	test ! -e new
}

test_failed_check_keeps_the_files_that_describe_the_old_output() {
	mkdir work
	write_app_order
	echo 'gone1 gone2 gone3 run' | tr ' ' '\n' >stale.order
	set -- gcc -no-pie -g -gsplit-dwarf -fstack-usage -ffunction-sections "$SOURCES/main.c" \
		"$SOURCES/app.c" "$SOURCES/parts.c" -o work/app \
		-Wl,--out-implib,work/app.lib,-Map,work,--dependency-file=work/app.d
	expect_status 1 orderfile link --order stale.order -- "$@"
	expect_equal "$(ls -A work)" ''
	link_app "$@" -O2
	cksum work/* >before
	stat -c '%n %y' work/* >>before
	expect_text before app.lib app.map app.d app-main.dwo app-main.su
	expect_status 1 orderfile link --order stale.order -- "$@"
	cksum work/* >after
	stat -c '%n %y' work/* >>after
	expect_same_file after before
}

test_step_that_only_specs_keep_from_linking_runs_untouched() {
	copy_app
	printf '*link:\n-r\n' >partial.specs
	link_app gcc -nostdlib -no-pie -specs=partial.specs app.o parts.o -o joined.o
	expect_empty stderr
	readelf -h joined.o >header
	expect_text header 'REL (Relocatable'
}

test_too_many_missing_names_fail_the_link() {
	prepare_old_output
	printf '%s\n' gone1 gone2 gone3 >>app.order
	expect_status 1 orderfile link --order app.order -- gcc main.o app.o parts.o -o out/app
	expect_text stderr gone3 '3 of 11 names' --max-missing
	expect_old_output_and_no_litter
	expect_status 0 orderfile link --max-missing 30 --order app.order -- \
		gcc main.o app.o parts.o -o out/app
	expect_app_runs out/app
}

test_stale_names_are_repaired_before_the_link() {
	copy_app
	sed -i 's/third/third.constprop.3/; s/fifth/fifth.llvm.123/' app.order
	link_app gcc main.o app.o parts.o -o app
	expect_text stderr '2 names repaired'
	expect_app_ordered app
}

test_mold_is_refused_however_it_is_chosen() {
	prepare_old_output
	mkdir bin
	ln -s "$(command -v mold)" bin/ld
	for flag in -fuse-ld=mold -Bbin; do
		expect_status 2 orderfile link --order app.order -- gcc $flag main.o app.o parts.o -o out/app
		expect_text stderr mold 'GNU ld' gold lld
		expect_old_output_and_no_litter
	done
}

test_commands_that_cannot_be_ordered_are_explained() {
	copy_app
	expect_status 2 orderfile link --order app.order -- \
		gcc -fuse-ld=lld main.o app.o parts.o -Wl,--symbol-ordering-file=app.order
	expect_text stderr already --symbol-ordering-file
	expect_status 2 orderfile link --order app.order -- sh -c 'gcc main.o app.o parts.o -o app'
	expect_text stderr 'line of shell'
	expect_status 2 orderfile link --order app.order -- no-such-cc main.o -o app
	expect_text stderr no-such-cc 'cannot run'
	expect_status 2 orderfile link --order app.order -- true main.o -o app
	expect_text stderr 'no link map'
	echo @loop >loop
	expect_status 2 orderfile link --order app.order -- gcc @loop
	expect_text stderr loop 'includes itself'
	expect_status 2 orderfile link -- gcc main.o
	expect_text stderr --order
}

test_every_failed_allocation_keeps_the_old_output() {
	prepare_old_output
	echo '-shared app.o parts.o -o out/app -s --dependency-file app.d' >arguments
	allocation=0
	while allocation=$((allocation + 1)); do
		status=0
		FAIL_ALLOCATION=$allocation "$BUILD/tests/orderfile-failing" link --order app.order -- \
			ld.gold @arguments 2>stderr || status=$?
		grep -q '^failing an allocation' stderr || break
		if [ "$status" -eq 0 ]; then
			echo old >out/app
			touch -d 2001-01-01 out/app
		else
			expect_equal "$status" 2
			expect_text stderr memory
		fi
		expect_old_output_and_no_litter
	done
	expect_equal "$status" 0
	test "$allocation" -gt 50
}

test_interrupt_ends_the_link_and_keeps_the_old_output() {
	prepare_old_output
	mkfifo started
	cat >slow-cc <<-'END'
		#!/bin/sh
		gcc "$@" || exit
		case $* in *order.ld*) sh -c 'echo $$ >started; exec sleep 600' ;; esac
	END
	chmod +x slow-cc
	for flag in -pie -Wl,-Map,app.map; do
		orderfile link --order app.order -- ./slow-cc $flag main.o app.o parts.o -o out/app &
		read -r sleeper <started
		kill -TERM $!
		expect_status 143 wait $!
		expect_old_output_and_no_litter
		await has_ended "$sleeper"
	done
}

test_output_that_is_an_input_is_not_replaced() {
	copy_app
	cp "$SOURCES/main.c" "$SOURCES/parts.h" .
	expect_status 2 orderfile link --order app.order -- gcc main.c app.o parts.o -o ./main.c
	expect_same_file main.c "$SOURCES/main.c"
	expect_status 2 orderfile link --order app.order -- gcc main.o app.o parts.o -o app.o
	expect_same_file app.o "$SUITE/app.o"
}

run_tests "$@"
