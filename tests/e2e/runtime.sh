#!/bin/sh
# The instrumentation runtime inside real programs.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=../support/runtime.sh
. "$ROOT/tests/support/runtime.sh"

SHARED=$BUILD/lib/liborderfile-rt.so

setup_suite() {
	instrument gcc basic basic.c "$ARCHIVE"
	instrument gcc scenes scenes.c "$ARCHIVE"
	instrument gcc one.so plugin.c -shared -fPIC -DNAME=in_one
	instrument gcc two.so plugin.c -shared -fPIC -DNAME=in_two
}

test_first_calls_of_threads_and_children_come_in_order() {
	expect_status 0 "$SUITE/basic"
	expect_equal "$(cat stdout stderr)" ''
	expect_basic_functions
}

test_first_call_is_logged_once() {
	"$SUITE/basic" 1000000
	expect_equal "$(cat orderfile-logs/* | wc -c)" 65536
}

test_every_compiler_linker_and_kind_of_link() {
	for way in 'gcc -static' 'gcc -static-pie' 'gcc -fno-pie -no-pie' 'gcc -fuse-ld=gold' \
		'gcc -fuse-ld=mold' 'gcc -flto -O2' 'clang -fuse-ld=lld' 'gcc -Wl,--build-id=none'; do
		# shellcheck disable=SC2086
		instrument ${way%% *} app basic.c ${way#* } "$ARCHIVE"
		./app
		expect_basic_functions
		rm -r orderfile-logs
	done
}

test_shared_runtime() {
	instrument gcc app basic.c -L"$BUILD/lib" -lorderfile-rt
	LD_LIBRARY_PATH=$BUILD/lib ./app
	expect_basic_functions
	readelf -d app >needed
	expect_text needed '[liborderfile-rt.so.1]'
}

test_shared_runtime_can_be_preloaded() {
	instrument gcc app scenes.c
	LD_PRELOAD=$SHARED ./app load "$SUITE/one.so" "$SUITE/two.so" >/dev/null
	expect_functions main before plugin_entry in_one plugin_entry in_two
}

test_only_the_hooks_are_exported_and_only_libc_is_needed() {
	nm -D --defined-only "$SHARED" | cut -d' ' -f3 >exports
	expect_lines exports __cyg_profile_func_enter __cyg_profile_func_enter_bare \
		__cyg_profile_func_exit dlclose of_end_phase
	nm -g --defined-only "$ARCHIVE" | awk 'NF == 3 && $3 !~ /^of_rt_/ { print $3 }' | sort >globals
	expect_same_file globals exports
	expect_equal "$(readelf -d "$SHARED" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p')" libc.so.6
}

test_bare_hook_gives_first_calls_in_either_mode() {
	clang -O2 -I"$ROOT/include" -finstrument-function-entry-bare -pthread -o app \
		"$PROGRAMS/runtime/basic.c" "$ARCHIVE"
	for mode in first full; do
		ORDERFILE_LOG_MODE=$mode ./app 1000000
		expect_basic_functions
		expect_equal "$(cat orderfile-logs/* | wc -c)" 65536
		rm -r orderfile-logs
	done
}

test_full_mode_has_every_entry_and_exit_with_its_phase() {
	full "$SUITE/basic" 1
	list_events
	expect_equal "$(awk '{ printf "%s%s/%s ", $1 == "exit" ? "-" : "+", $2, $3 }' events)" \
		'+main/0 +branch/0 +leaf/0 -leaf/0 +leaf/0 -leaf/0 -branch/0 +worker/0 +in_thread/0 -in_thread/0 -worker/0 +in_child/0 -in_child/0 +leaf/1 -leaf/1 +after_start_up/1 -after_start_up/1 -main/1 '
	expect_equal "$(cut -d' ' -f4 events | sort -u | wc -l)" 2
	expect_equal "$(cut -d' ' -f5 events | sort -u | wc -l)" 3
}

test_first_calls_have_their_phase() {
	"$SUITE/basic"
	list_events
	expect_equal "$(awk '$3 == 1 { print $2 }' events)" after_start_up
}

test_threads_that_take_turns_are_merged_by_time() {
	"$SUITE/scenes" turns
	expect_functions main before partner busy after in_child
}

test_no_call_is_lost_among_threads_and_forks() {
	full "$SUITE/scenes" crowd
	list_events
	expect_equal "$(awk '$1 == "enter" && $2 == "busy" { print $5 }' events | sort | uniq -c |
		awk '{ print $1 }' | uniq -c | tr -s ' ')" ' 16 5000'
	expect_nested_events
}

test_signal_handlers_interrupt_the_hooks() {
	full "$SUITE/scenes" signals >counts
	list_events
	expect_equal "$(count_events enter in_handler) $(count_events exit busy)" "$(cat counts)"
	expect_nested_events
}

test_log_survives_sigkill_and_exit() {
	for mode in first full; do
		expect_status 137 env ORDERFILE_LOG_MODE=$mode "$SUITE/scenes" kill
		expect_functions main before
		rm -r orderfile-logs
		ORDERFILE_LOG_MODE=$mode "$SUITE/scenes" _exit
		expect_functions main before
		rm -r orderfile-logs
	done
}

test_exec_ends_the_calls_of_the_old_program() {
	full "$SUITE/scenes" exec
	list_events
	cut -d' ' -f1,2 events >calls
	expect_lines calls 'enter main' 'enter before' 'exit before' 'exit main' 'enter main' \
		'enter new_image' 'exit new_image' 'exit main'
}

test_child_of_a_raw_clone_has_its_own_id() {
	full "$SUITE/scenes" raw-fork >child
	list_events
	expect_equal "$(awk -v child="$(cat child)" '$4 == child { print $2 }' events | uniq)" in_child
}

test_library_at_the_address_of_an_unloaded_one() {
	for mode in first full; do
		ORDERFILE_LOG_MODE=$mode "$SUITE/scenes" load "$SUITE/one.so" "$SUITE/two.so" >addresses
		expect_equal "$(uniq addresses | wc -l)" 1
		expect_functions main before plugin_entry in_one plugin_entry in_two
		expect_status 0 orderfile functions --module two.so orderfile-logs
		expect_lines stdout plugin_entry in_two
		rm -r orderfile-logs
	done
}

test_library_with_its_own_runtime_in_a_plain_program() {
	gcc -D_GNU_SOURCE -pthread -o host "$PROGRAMS/runtime/scenes.c"
	instrument gcc own.so plugin.c -shared -fPIC "$ARCHIVE"
	./host load ./own.so >/dev/null
	expect_functions plugin_entry in_plugin
}

test_library_loaded_after_the_main_thread_has_ended() {
	"$SUITE/scenes" outlive "$SUITE/one.so" >/dev/null
	expect_functions main before outlive_main plugin_entry in_one
}

test_code_inlined_from_a_library_does_not_count_as_that_library() {
	printf '%s\n' '#include <string>' \
		'int main(int, char **words) { return std::string(words[0]).empty(); }' >app.cc
	g++ -O2 -finstrument-functions -o app app.cc "$ARCHIVE"
	for mode in first full; do
		ORDERFILE_LOG_MODE=$mode ./app
		expect_status 0 orderfile functions --format json orderfile-logs
		expect_json stdout "[.functions[].module] | unique == [\"$PWD/app\"]"
		expect_no_text stderr warning
		rm -r orderfile-logs
	done
}

test_library_function_whose_address_is_a_plt_entry() {
	echo 'void plugin_entry(void), (*volatile call)(void);
		int main(void) { call = plugin_entry; call(); }' >app.c
	gcc -finstrument-functions -fno-pie -no-pie -o app app.c "$SUITE/one.so" "$ARCHIVE"
	./app
	expect_functions main plugin_entry in_one
}

test_code_that_runs_before_constructors() {
	for link in "$ARCHIVE" "-static $ARCHIVE" "$SHARED -Wl,-rpath,$BUILD/lib"; do
		# shellcheck disable=SC2086
		instrument gcc app early.c $link
		ORDERFILE_LOG_DIR=named/logs full ./app
		mv named/logs orderfile-logs
		expect_functions resolver from_resolver preinit constructor main chosen destructor
		rm -r orderfile-logs
	done
}

test_program_with_its_own_malloc_and_libc_functions() {
	for link in "$ARCHIVE" "$SHARED -Wl,-rpath,$BUILD/lib"; do
		# shellcheck disable=SC2086
		instrument gcc app own_libc.c -fno-builtin $link
		full ./app >/dev/null
		expect_functions main malloc
		rm -r orderfile-logs
	done
}

test_program_that_takes_over_every_descriptor() {
	full "$SUITE/scenes" descriptors
	expect_functions main before spin busy after
	expect_equal "$(wc -c <own-file)" 0
}

test_full_log_stops_the_recording_and_not_the_program() {
	expect_status 0 full env ORDERFILE_LOG_LIMIT=100K "$SUITE/basic" 100000
	expect_text stderr 'the log is full' ORDERFILE_LOG_LIMIT
	expect_equal "$(wc -l <stderr) $(cat orderfile-logs/* | wc -c)" '1 102400'
	expect_status 0 orderfile functions orderfile-logs
	expect_lines stdout main branch leaf
	expect_text stderr warning 'later calls are missing'
}

test_limits_on_file_size_and_address_space_do_not_kill_the_program() {
	expect_status 0 full prlimit --fsize=300000 --as=200000000 "$SUITE/basic" 100000
	expect_text stderr 'past the limit on file size'
	expect_status 0 orderfile functions orderfile-logs
	expect_text stderr 'later calls are missing'
}

test_unusable_settings_are_named_and_the_program_runs() {
	touch file
	for setting in ORDERFILE_LOG_MODE=ful ORDERFILE_LOG_LIMIT=12 ORDERFILE_LOG_LIMIT=5GB \
		ORDERFILE_LOG_LIMIT=99999999999999G; do
		expect_status 0 env "$setting" "$SUITE/basic"
		expect_text stderr "$setting" 'nothing is recorded'
	done
	expect_status 0 env ORDERFILE_LOG_DIR=file/logs "$SUITE/basic"
	expect_text stderr file/logs 'not a directory' ORDERFILE_LOG_DIR
	expect_status 0 env ORDERFILE_LOG_MODE=off "$SUITE/basic"
	expect_equal "$(cat stderr)$(ls)" "$(printf 'file\nstderr\nstdout')"
}

test_calls_that_longjmp_and_exceptions_leave_are_ended() {
	for compiler in 'g++ -O0' 'g++ -O2' 'clang++ -O2'; do
		instrument "${compiler% *}" jumps jumps.cc "${compiler#* }" "$ARCHIVE"
		for way in jump throw; do
			rm -rf orderfile-logs
			full ./jumps $way
			list_events
			expect_nested_events
			awk '$1 == "enter" { path = path "/" $2; count[path]++ }
				$1 == "exit" { sub(/\/[^\/]*$/, "", path) }
				END { for (path in count) print path, count[path] }' events | sort >paths
			expect_lines paths '/main 1' '/main/scene 1' '/main/scene/inlined 1' \
				'/main/scene/inlined/small 1' '/main/scene/large 1' \
				'/main/scene/leap 100' '/main/scene/pass 3' '/main/scene/pass/leap 3' \
				'/main/scene/small 2'
		done
	done
}

run_tests "$@"
