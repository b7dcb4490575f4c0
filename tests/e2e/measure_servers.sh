#!/bin/sh
# `measure` on servers, and on programs that do not end. No time is asserted but a lower bound.
# shellcheck source=../lib.sh
. "$(dirname "$0")/../lib.sh"

# The system's temporary directory may be in memory, where no start is cold.
TMPDIR=$BUILD
export TMPDIR

MIB=1048576

# `spread` has 8 functions that run with 2 MiB after each, and `packed` has them together.
setup_suite() {
	for i in $(seq 8); do
		echo "void hot$i(void) {} void cold$i(void) { __asm__(\".skip 2 << 20, 0x90\"); }"
	done >wide.c
	echo "int work(void) { $(seq -f 'hot%g();' 8 | xargs) return 0; }" >>wide.c
	seq -f 'hot%g' 8 >order
	echo 'int work(void) { return 0; }' >none.c
	cc -ffunction-sections -c wide.c none.c "$PROGRAMS/measure/server.c"
	cc -fuse-ld=lld server.o wide.o -o spread
	cc -fuse-ld=lld server.o wide.o -o packed -Wl,--symbol-ordering-file=order
	cc server.o none.o -o server
	cc -DPRIVATE_MIB=4 "$PROGRAMS/measure/server.c" none.o -o greedy
	cp server client
}

# measure STATUS ARGUMENT...: few warm starts, after which nothing may be left.
measure() {
	status=$1
	shift
	expect_status "$status" orderfile measure --warm-only --runs 3 --format json "$@"
	expect_all_ended
}

all_have_ended() {
	while read -r process; do
		has_ended "$process" || return 1
	done <pids
}

expect_all_ended() {
	[ -s pids ] || fail 'no server was started'
	all_have_ended || fail "still running: $(ps -o pid=,args= -p "$(paste -sd , pids)")"
}

use_servers() {
	ln -s "$SUITE/server" "$SUITE/greedy" "$SUITE/client" .
}

test_ordered_server_has_less_code_in_memory_and_its_workers_read_less() {
	use_servers
	expect_status 0 orderfile measure --runs 3 --format json --ready './client ping' \
		"$SUITE/spread" "$SUITE/packed" -- serve detach
	expect_all_ended
	expect_json stdout '.gain and .cold.proportional_code_bytes.change == "better"'
	expect_json stdout '.cold.bytes_read | .after.median < .before.median / 2'
}

# 8 MiB in all four processes count once, and each of the three workers has 2 or 4 MiB to itself.
test_memory_is_shared_out_over_workers_and_daemons() {
	use_servers
	for way in stay detach; do
		measure 0 --ready './client ping' server greedy -- serve $way
		expect_json stdout '.processes == {before: 4, after: 4}'
		expect_json stdout ".warm.proportional_bytes | .change == \"worse\" and
			(.before.median / $MIB | . >= 14 and . < 17) and
			(.after.median / $MIB | . >= 20 and . < 23)"
	done
}

test_time_until_ready_and_memory_that_only_the_workload_needs() {
	use_servers
	# shellcheck disable=SC2016
	measure 0 --ready './client ping' --workload './client hold && echo "$ORDERFILE_BUILD" >>loaded' \
		server greedy -- serve slow
	expect_json stdout '.warm | .ready_seconds.before.median >= 0.1 and
		.workload_seconds.before.median >= 0.5 and .wall_seconds.before.median >= 0.6'
	expect_json stdout ".processes.before == 5 and .warm.proportional_bytes.before.median > 30 * $MIB"
	expect_lines loaded server greedy server greedy greedy server server greedy
}

test_memory_of_a_program_that_forks_and_ends_by_itself() {
	use_servers
	measure 0 server greedy -- visit
	expect_json stdout ".processes.after == 5 and (.warm.proportional_bytes.after.median / $MIB | . >= 36 and . < 40)"
}

test_workload_may_do_the_waiting_itself() {
	use_servers
	measure 0 --workload 'until ./client ping; do sleep 0.01; done' server server -- serve
	expect_json stdout '.warm | .ready_seconds == null and .proportional_bytes.before.median > 0'
}

test_stored_result_keeps_its_keys() {
	use_servers
	expect_status 0 orderfile measure --runs 3 --format json --ready './client ping' \
		--workload './client ping' --cold "$SUITE/packed" server greedy -- serve
	for file in "$ROOT/tests/data/measurement-1.json" stdout; do
		jq -r 'del(.advice) | paths | map(strings) | join(".")' "$file" | sort -u >"keys-${file##*/}"
	done
	expect_text keys-measurement-1.json cold.ready_seconds.after.median files.name
	comm -23 keys-measurement-1.json keys-stdout >lost
	expect_empty lost
	id=$(readelf -n greedy | sed -n 's/.*Build ID: //p')
	expect_json stdout ".version == 1 and .arguments == [\"serve\"] and .build_id.after == \"$id\""
}

test_gate_names_the_figure_and_leaves_the_result() {
	use_servers
	measure 1 --fail-on-loss --ready './client ping' -o result server greedy -- serve
	expect_text stderr 'greedy: worse than server' 'warm proportional memory'
	expect_json result '.loss and .passed == false'
}

test_failures_name_their_cause() {
	use_servers
	measure 2 --ready './client ping' --workload 'echo no luck; exit 4' server greedy -- serve detach
	expect_text stderr 'server: the workload exited with status 4' 'no luck'
	measure 2 --ready './client ping' --workload './client crash; sleep 600' server greedy -- serve
	expect_text stderr 'server: the run was ended by a signal'
	measure 2 --ready './client ping' server greedy
	expect_text stderr 'the server ended with status 3' 'no verb given'
	measure 2 --ready ./absent server greedy -- serve
	expect_text stderr 'cannot run the --ready command' 'absent: not found'
}

test_timeout_ends_even_what_ignores_sigterm() {
	use_servers
	measure 2 --timeout 1 server greedy -- serve stubborn
	expect_text stderr 'server: still ran after 1 s' --ready
	measure 2 --timeout 1 --ready false server greedy -- serve detach stubborn
	expect_text stderr 'server: not ready after 1 s'
	measure 2 --timeout 1 --ready 'echo $$ >>pids; exec sleep 600' server greedy -- serve
	expect_text stderr 'server: not ready after 1 s'
	measure 2 --timeout 1 --workload 'setsid sleep 600 & echo $! >>pids; wait' server greedy -- serve
	expect_text stderr 'server: the workload still ran after 1 s'
}

test_daemon_of_a_plain_run_is_ended_with_a_warning() {
	use_servers
	measure 0 server greedy -- serve detach
	expect_text stderr 'leaves processes behind' --ready
}

test_server_that_already_answers_is_refused_and_left_alone() {
	use_servers
	./server serve &
	trap 'xargs kill <pids' EXIT
	await ./client ping
	expect_status 2 orderfile measure --warm-only --ready './client ping' server greedy -- serve
	expect_text stderr 'succeeds before the server is started'
	./client ping
}

test_child_that_it_inherits_is_left_alone() {
	use_servers
	trap 'xargs kill <bystander' EXIT
	expect_status 0 sh -c 'sleep 600 & echo $! >bystander; exec "$@"' - \
		orderfile measure --warm-only --runs 3 --ready './client ping' server greedy -- serve detach
	expect_all_ended
	if has_ended "$(cat bystander)"; then
		fail 'it ended a process that it had not started'
	fi
}

test_interrupt_ends_the_server_and_the_workload() {
	use_servers
	for signal in INT:130 TERM:143 HUP:129 KILL:137; do
		rm -f loading
		env --default-signal setsid orderfile measure --warm-only -o result --ready './client ping' \
			--workload 'echo $$ >>pids; : >loading; exec sleep 600' server greedy -- serve detach &
		await test -e loading
		env kill -s "${signal%:*}" -- -$!
		expect_status "${signal#*:}" wait $!
		# Only a killed `measure` cannot wait for the end of its processes.
		[ "$signal" != KILL:137 ] || await all_have_ended
		expect_all_ended
		[ ! -e result ]
	done
}

test_gate_does_not_pass_builds_that_do_no_work() {
	printf '%s\n' '#include <signal.h>
		#include <stdio.h>
		#include <sys/wait.h>
		#include <unistd.h>
		int main(int count, char **words) {
			fprintf(fopen("pids", "a"), "%d\n", getpid()), fflush(NULL);
			if (!fork()) _exit(raise(SIGNAL));
			waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOWAIT);
			return count > 1;
		}' >worker.c
	cc -DSIGNAL=0 worker.c -o sound && cc -DSIGNAL=SIGABRT worker.c -o crashing
	measure 2 --fail-on-loss sound sound -- --mistyped
	expect_text stderr 'exits with status 1, so --fail-on-loss cannot tell'
	measure 2 --fail-on-loss sound crashing
	expect_text stderr 'crashing: one of its processes crashed (Aborted), and none of sound did'
	measure 0 sound crashing
	expect_text stderr 'warning: crashing: one of its processes crashed'
}

run_tests "$@"
