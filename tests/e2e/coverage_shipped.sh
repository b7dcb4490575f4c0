#!/bin/sh
# Coverage of the files that ship, and the credit that test programs give them.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/coverage.sh
. "$ROOT/tests/support/coverage.sh"

# build_project FLAG...: `app`, and two unit tests that share lib.o with it. test_add has its own
# `setup` and `helper`, with the very code of the application's.
build_project() {
	printf '%s\n' 'int add(int a, int b) { return a + b; }' 'int sub(int a, int b) { return a - b; }' \
		'int mul(int a, int b) { return a * b; }' >lib.c
	echo 'int add(int, int), sub(int, int), mul(int, int);' >lib.h
	printf '%s\n' '#include "lib.h"' 'static int helper(void) { return 1; }' 'void setup(void) {}' \
		'int main(void) { setup(); return add(helper(), 1) != 2; }' | tee app.c >test_add.c
	printf '%s\n' '#include "lib.h"' 'int main(void) { return sub(1, 1); }' >test_sub.c
	gcc "$@" -c lib.c
	for program in app test_add test_sub; do
		gcc "$@" $program.c lib.o -o $program
	done
	orderfile record -o tests.trace --module "$PWD/*" -- sh -c './test_add && ./test_sub'
}

# record_host TRACE PLUGIN...
record_host() {
	trace=$1
	shift
	orderfile record -o "$trace" --module "$PWD/*" -- ./host "$@"
}

expect_modules() {
	expect_equal "$(jq -r '[.modules[] | "\(.module) \(.covered)/\(.functions)"] | join(", ")' stdout)" "$1"
}

test_every_file_counts_once_and_an_installed_copy_is_the_one_that_ran() {
	build_host
	record_host trace ./one.so
	mkdir -p stage/bin stage/lib
	cp host stage/bin/renamed
	ln stage/bin/renamed stage/bin/same
	cp one.so two.so stage/lib
	ln -s one.so stage/lib/link.so
	objcopy --add-section .extra=host.c two.so stage/lib/two_again.so
	echo text >stage/README
	rm host one.so
	expect_status 0 orderfile coverage --shipped stage --shipped stage/lib --format json trace
	expect_modules 'stage/bin/renamed 2/2, stage/lib/one.so 2/2, stage/lib/two.so 0/2'
	expect_json stdout '.version == 1'
	expect_empty stderr
	expect_status 1 orderfile coverage --shipped stage --fail-under 70 trace
}

test_stripped_copy_takes_its_symbols_from_the_build_tree_or_a_debug_file() {
	build_host
	gcc -g -Wl,--build-id=none host.c -o host
	record_host trace ./one.so
	mkdir -p stage/debug
	for file in host one.so two.so; do
		strip $file -o stage/$file
	done
	objcopy --only-keep-debug two.so stage/debug/two
	expect_status 0 orderfile coverage --shipped stage --fail-under 60 --format json trace
	expect_modules 'stage/host 2/2, stage/one.so 2/2, stage/two.so 0/2'
	expect_rows '.file == null' _start
}

test_file_without_symbols_is_named_and_fails_every_gate() {
	build_host
	record_host trace ./one.so
	mkdir stage
	cp host one.so stage
	orderfile coverage --shipped stage --format json -o old.json trace
	strip two.so -o stage/two.so
	for format in text json markdown; do
		expect_status 0 orderfile coverage --shipped stage --format $format trace
		expect_text stdout stage/two.so
		expect_text stderr 'stage/two.so: stripped'
	done
	echo main >required
	for gate in --fail-under=0 --require=required --fail-on-regression --max-regressions=9; do
		expect_status 1 orderfile coverage --shipped stage --baseline old.json $gate trace
		expect_text stderr 'stage/two.so: cannot be counted'
		expect_status 1 orderfile coverage --shipped stage --baseline old.json $gate -i main trace
		expect_status 0 orderfile coverage --shipped stage --baseline old.json $gate -e two.so trace
	done
	expect_status 2 orderfile coverage --shipped stage/two.so trace
}

test_file_that_was_linked_again_for_installing_ran_itself() {
	for flag in -g -g0; do
		build_project $flag
		orderfile record -o app.trace -- ./app
		mkdir -p stage
		gcc $flag app.c lib.o -Wl,-rpath,/opt/lib,--build-id=uuid -o stage/app
		for _ in with_build_tree without; do
			expect_status 0 orderfile coverage --shipped stage --format json app.trace
			expect_rows '.covered and (.only_in_tests | not)' '_start add helper main setup'
			rm -f app
		done
	done
}

test_other_program_or_older_build_with_the_same_name_is_not_the_shipped_file() {
	mkdir stage
	echo 'int main(void) { return 0; }' | tee real.c >fake.c
	for flag in -g0 -g; do
		gcc $flag real.c -o stage/app
		gcc $flag -Wl,--build-id=uuid fake.c -o app
		orderfile record -o trace -- ./app
		expect_status 0 orderfile coverage --shipped stage --format json trace
		expect_modules 'stage/app 0/2'
	done

	echo 'int main(int count, char **words) { return count - 1; }' >real.c
	gcc -g real.c -o app
	expect_status 1 orderfile coverage --shipped app --fail-under 1 trace
	expect_text stderr 'app: nothing shows'
}

test_bad_uses_are_refused() {
	build_host
	record_host trace
	mkdir empty
	for words in empty absent host.c 'host -b host' 'host --module host'; do
		# shellcheck disable=SC2086
		expect_status 2 orderfile coverage --shipped $words trace
	done
	echo main >names
	expect_status 2 orderfile coverage --shipped . names
	expect_text stderr 'which file'
}

test_test_programs_count_for_shared_code_and_not_for_namesakes() {
	for flags in -g -g0 "-g -ffile-prefix-map=$PWD=."; do
		# shellcheck disable=SC2086
		build_project $flags
		for choice in -bapp --shipped=app '-bapp --module=test_*'; do
			set -f
			# shellcheck disable=SC2086
			expect_status 0 orderfile coverage $choice --format json tests.trace
			set +f
			expect_rows .covered 'add sub'
			expect_rows .only_in_tests 'add sub'
			expect_json stdout '[.modules[], .functions[] | .module] | unique == ["app"]'
		done
	done
}

test_reports_tell_the_file_itself_from_its_tests() {
	build_project -g
	orderfile record -o app.trace -- ./app
	set -- --shipped app app.trace tests.trace
	expect_status 0 orderfile coverage --format csv "$@"
	expect_equal "$(awk -F , '/^(name|add|sub|mul),/ { print $1, $3, $6, $9 }' stdout | xargs)" \
		'name module covered state add app true ran sub app true only_in_tests mul app false never'
	expect_status 0 orderfile coverage "$@"
	expect_text stdout 'Ran only in test programs: 1 function' 'Never ran: 1 function'
	expect_status 0 orderfile coverage --format markdown "$@"
	expect_text stdout '1 of them only in test programs'
}

test_shipped_programs_do_not_credit_each_other() {
	build_project -g
	expect_status 0 orderfile coverage --shipped app --shipped test_add --shipped test_sub \
		--format json tests.trace
	expect_modules 'app 0/7, test_add 5/7, test_sub 3/5'
}

test_mock_with_the_name_of_a_shipped_function_gives_no_credit() {
	echo 'int puts(const char *); int send_mail(void) { return puts("really sent") < 0; }' >mail.c
	sed 's/really sent/only a mock/' mail.c >mock.c
	echo 'int send_mail(void); int notify(int n) { return send_mail() + n; }' >notify.c
	echo 'int notify(int); int main(void) { return notify(0); }' | tee app.c >check.c
	for flag in -g -g0; do
		gcc $flag app.c notify.c mail.c -o app
		gcc $flag check.c notify.c mock.c -o check
		orderfile record -o trace -- ./check
		expect_status 0 orderfile coverage -b app --format json trace
		expect_rows .covered notify
	done
}

test_only_the_copy_in_the_shared_object_file_is_credited() {
	echo 'static int clamp(int n) { return n > 9 ? 9 : n; }' >clamp.h
	for part in left right; do
		printf '#include "clamp.h"\nint %s(void) { return clamp(0); }\n' $part >$part.c
	done
	echo 'int left(void); int main(void) { return left(); }' | tee app.c >check.c
	gcc -g app.c left.c right.c -o app
	gcc -g check.c left.c -o check
	orderfile record -o trace -- ./check
	expect_status 0 orderfile coverage --shipped app --format json trace
	expect_json stdout '[.functions[] | select(.name == "clamp" and .covered).static_in] == ["left.c"]'
}

test_test_program_that_is_gone_gives_no_credit_and_says_so() {
	build_project -g
	rm test_sub
	expect_status 0 orderfile coverage --shipped app --format json tests.trace
	expect_rows .covered add
	expect_text stderr 'test_sub: no credit for 1 function'
}

test_module_that_no_longer_runs_is_a_regression_in_any_checkout() {
	mkdir old
	(cd old && build_host && record_host trace ./one.so ./two.so)
	for unit in binary source; do
		orderfile coverage --unit $unit --format json -o $unit.json old/trace
	done
	mkdir -p elsewhere/new
	cd elsewhere/new
	build_host
	record_host trace ./one.so
	for unit in binary source; do
		set -- --unit $unit --baseline ../../$unit.json --format json trace
		expect_status 1 orderfile coverage --fail-on-regression "$@"
		expect_json stdout '[.baseline.no_longer_covered[].name] | sort == ["entry", "two_work"]'
		expect_status 1 orderfile coverage --fail-under 90 "$@"
		expect_status 1 orderfile coverage --fail-on-regression --shipped . "$@"
		mv two.so two.gone
		expect_status 0 orderfile coverage --fail-on-regression "$@"
		expect_json stdout '.baseline.removed | length == 2'
		mv two.gone two.so
	done
	strip two.so
	expect_status 1 orderfile coverage --fail-on-regression "$@"
}

test_library_with_new_version_numbers_is_still_there() {
	build_host
	mv two.so libtwo.so.1.0
	record_host old.trace ./libtwo.so.1.0
	orderfile coverage --format json -o old.json old.trace
	mv libtwo.so.1.0 libtwo.so.1.1
	record_host new.trace ./one.so
	expect_status 1 orderfile coverage --baseline old.json --fail-on-regression new.trace
	expect_text stderr libtwo.so.1.1
}

test_module_that_no_longer_runs_is_a_regression_though_its_code_runs_elsewhere() {
	build_host
	gcc -g -shared -fPIC one.c -Wl,--build-id=uuid -o two.so
	record_host old.trace ./one.so ./two.so
	record_host new.trace ./one.so
	for unit in binary source; do
		set -- --unit $unit --shipped .
		orderfile coverage "$@" --format json -o old.json old.trace
		expect_status 1 orderfile coverage "$@" --baseline old.json --fail-on-regression new.trace
		expect_text stdout two.so
		grep -v '^orderfile: ' stderr >flaky
		expect_status 0 orderfile coverage "$@" --baseline old.json --fail-on-regression \
			--flaky flaky new.trace
	done
}

test_copy_with_another_run_path_is_the_one_that_ran() {
	echo 'int unused(void) { return 1; } int main(void) { return 0; }' >app.c
	for id in none sha1; do
		gcc -g -Wl,--build-id=$id,-rpath,"$PWD" app.c -o app
		orderfile record -o trace ./app
		mkdir $id
		cp app $id/moved
		cp app $id/removed
		echo "file(RPATH_CHANGE FILE $id/moved OLD_RPATH $PWD NEW_RPATH /opt)
			file(RPATH_REMOVE FILE $id/removed)" >install.cmake
		cmake -P install.cmake
		objcopy --only-keep-debug $id/moved debug
		strip $id/*
		expect_status 0 orderfile coverage --shipped $id --format json trace
		expect_modules "$id/moved 2/3"
		rm app $id/removed
		mv $id/moved $id/app
		mv debug $id/app.debug
		expect_status 0 orderfile coverage --shipped $id --format json trace
		expect_modules "$id/app 2/3"
	done
}

test_files_that_differ_only_in_a_name_or_their_last_bytes_are_not_copies() {
	build_host
	record_host trace
	mkdir stage
	for number in 1 2 3; do
		gcc -shared -fPIC -Wl,--build-id=none,-soname,lib$number.so one.c -o stage/lib$number.so
		echo "char text[9000] = {[8999] = $number}; void entry(void) {}" >data.c
		gcc -shared -fPIC -Wl,--build-id=none data.c -o stage/data$number.so
		cp stage/data$number.so stage/same$number.so
	done
	expect_status 0 orderfile coverage --shipped stage --format json trace
	expect_json stdout '[.modules[].module[6:-3]] == ["data1", "data2", "data3", "lib1", "lib2", "lib3"]'
}

test_file_with_the_build_id_of_another_is_not_left_out() {
	build_host
	mkdir stage
	gcc -Wl,--build-id=0x0123456789abcdef host.c -o stage/host
	gcc -shared -fPIC -Wl,--build-id=0x0123456789abcdef one.c -o stage/one.so
	orderfile record -o trace stage/host
	expect_status 1 orderfile coverage --shipped stage --fail-under 1 trace
	expect_text stderr 'stage/one.so: has the build id of stage/host'
}

test_filter_on_one_copy_leaves_the_other() {
	build_host
	record_host trace
	mkdir -p stage/examples stage/lib
	cp one.so two.so stage/examples
	cp one.so stage/lib
	strip two.so -o stage/lib/two.so
	for filter in '--exclude=examples/*' '--include=lib/*'; do
		expect_status 0 orderfile coverage --shipped stage "$filter" --format json trace
		expect_modules 'stage/lib/one.so 0/2, stage/lib/two.so 0/2'
	done
}

test_file_without_a_build_id_that_was_built_again_gets_no_credit_for_new_code() {
	echo 'int main(void) { return 0; }' >app.c
	gcc -Wl,--build-id=none app.c -o app
	orderfile record -o trace ./app
	echo 'int main(int count, char **words) { return words[count - 1][0]; }' >app.c
	gcc -Wl,--build-id=none app.c -o app
	expect_status 0 orderfile coverage --shipped app --format json trace
	expect_rows '.covered' _start
}

test_programs_that_each_have_a_relative_main_c_share_nothing_in_it() {
	for program in app tool; do
		mkdir $program
		printf '%s\n' '#include <stdio.h>' "void usage(void) { puts(\"$program\"); }" \
			'int main(int count, char **words) { if (count > 1) usage(); }' >$program/main.c
		(cd $program && gcc -g -ffile-prefix-map="$PWD=." main.c -o $program)
	done
	orderfile record -o trace --module "$PWD/*" -- sh -c 'app/app && tool/tool help'
	for unit in binary source; do
		expect_status 0 orderfile coverage --unit $unit --shipped app --format json trace
		expect_rows '.covered | not' usage
		expect_status 0 orderfile coverage --unit $unit --shipped . --format json trace
		expect_json stdout '[.functions[] | select(.covered | not).module] == ["./app/app"]'
	done
}

test_remap_to_relative_paths_takes_no_credit_away() {
	build_host
	gcc -g -O1 host.c -o test_host
	orderfile record -o trace ./test_host
	for unit in binary source; do
		expect_status 0 orderfile coverage --unit $unit --shipped host --remap "$PWD=." \
			--format json trace
		expect_rows .only_in_tests main
	done
}

test_flaky_line_for_a_module_does_not_excuse_a_namesake() {
	build_host
	mkdir x y
	for directory in x y; do
		gcc -g -shared -fPIC one.c -Wl,--build-id=uuid -o $directory/one.so
	done
	record_host old.trace ./one.so x/one.so y/one.so
	record_host x.trace ./one.so x/one.so
	record_host y.trace ./one.so y/one.so
	set -- --unit source --shipped .
	orderfile coverage "$@" --format json -o old.json old.trace
	set -- "$@" --baseline old.json --fail-on-regression
	expect_status 1 orderfile coverage "$@" x.trace
	grep -v '^orderfile: ' stderr >flaky
	expect_lines flaky 'one.so in y/one.so'
	expect_status 0 orderfile coverage "$@" --flaky flaky x.trace
	expect_status 1 orderfile coverage "$@" --flaky flaky y.trace
}

test_only_module_with_another_name_is_said_to_be_taken_for_the_old_one() {
	build_host
	gcc -O1 host.c -o other
	orderfile record -o old.trace ./host
	orderfile record -o new.trace ./other
	orderfile coverage --format json -o old.json old.trace
	set -- --baseline old.json --fail-on-regression new.trace
	expect_status 0 orderfile coverage "$@"
	expect_text stderr 'host, is taken for an earlier build of'
	expect_status 1 orderfile coverage --shipped host --shipped other "$@"
}

run_tests "$@"
