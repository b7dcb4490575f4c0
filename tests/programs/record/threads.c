#include "scenario.h"

#include <spawn.h>
#include <stdatomic.h>
#include <sys/prctl.h>

enum {
	THREADS = 6
};

#define FOUR(apply, prefix) apply(prefix##0) apply(prefix##1) apply(prefix##2) apply(prefix##3)
#define SIXTEEN(apply, prefix)                                                                     \
	FOUR(apply, prefix##0) FOUR(apply, prefix##1) FOUR(apply, prefix##2) FOUR(apply, prefix##3)
#define EACH_STEP(apply) SIXTEEN(apply, a) SIXTEEN(apply, b) SIXTEEN(apply, c)
#define ADDRESS(name) step_##name,

EACH_STEP(STEP)
STEP(after_main)
STEP(after_exec)
STEP(in_child)

static void (*const steps[])(void) = {EACH_STEP(ADDRESS)};
static pthread_t threads[THREADS], main_thread;
static pthread_barrier_t barrier;
static atomic_int finished, traps_handled, waits_ended;

static void start_threads(void *(*run)(void *))
{
	pthread_barrier_init(&barrier, NULL, THREADS);
	for (int i = 0; i < THREADS; i++)
		REQUIRE(pthread_create(&threads[i], NULL, run, NULL) == 0);
}

static void join_threads(void)
{
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

static void *take_steps(void *unused)
{
	for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
		pthread_barrier_wait(&barrier);
		steps[i]();
	}
	finished++;
	return unused;
}

static void *take_steps_blocked(void *unused)
{
	mask_everything(SIG_BLOCK);
	take_steps(NULL);
	REQUIRE(trap_is_blocked());
	return unused;
}

static void count_trap(int number)
{
	traps_handled += number == SIGTRAP;
}

static void race(void)
{
	start_threads(take_steps);
	join_threads();
}

static void *stay_idle(void *unused)
{
	pause();
	return unused;
}

/* With so many threads, the recorder does not look at each of them at every stop. */
static void race_among_idle_threads(void)
{
	pthread_attr_t small;
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 256 << 10);
	for (int i = 0; i < 100; i++)
		REQUIRE(pthread_create(&threads[0], &small, stay_idle, NULL) == 0);
	race();
}

/* Each trap in the other threads resets the handler that this one is using. */
static void race_blocked_beside_a_handler(void)
{
	handle(SIGTRAP, count_trap, 0);
	start_threads(take_steps_blocked);
	for (int raised = 1; finished < THREADS; raised++) {
		OWN_TRAP();
		REQUIRE(traps_handled == raised && trap_goes_to(count_trap));
	}
	join_threads();
}

static void *send_traps(void *unused)
{
	for (int sent = 0; finished < THREADS; sent++) {
		pthread_kill(main_thread, SIGTRAP);
		while (waits_ended <= sent)
			usleep(20);
	}
	exit(0);
	return unused;
}

/* Putting the handler back must not make the wait that the signal has ended go on. */
static void race_blocked_beside_a_wait(void)
{
	sigset_t none;
	sigemptyset(&none);
	pthread_t sender;
	main_thread = pthread_self();
	handle(SIGTRAP, count_trap, 0);
	mask_everything(SIG_BLOCK);
	start_threads(take_steps_blocked);
	pthread_create(&sender, NULL, send_traps, NULL);
	for (;; waits_ended++)
		sigsuspend(&none);
}

/* Each change to "ignore" would discard the signal of a trap that is under way. */
static void race_while_ignoring(void)
{
	start_threads(take_steps);
	while (finished < THREADS) {
		handle(SIGTRAP, SIG_IGN, 0);
		raise(SIGTRAP);
		REQUIRE(trap_goes_to(SIG_IGN));
	}
	join_threads();
}

static void *take_steps_and_stay(void *unused)
{
	take_steps(NULL);
	while (finished <= THREADS)
		usleep(200);
	return unused;
}

static void race_under_sent_traps(void)
{
	handle(SIGTRAP, count_trap, SA_RESTART);
	start_threads(take_steps_and_stay);
	for (int sent = 0; finished < THREADS; sent++) {
		pthread_kill(threads[sent % THREADS], SIGTRAP);
		while (traps_handled <= sent)
			usleep(20);
	}
	finished++;
	join_threads();
}

static void *outlive_main(void *unused)
{
	pthread_join(main_thread, NULL);
	step_after_main();
	pid_t child = fork();
	if (child == 0) {
		step_in_child();
		_exit(0);
	}
	require_success(child);
	exit(7);
	return unused;
}

static void main_exits_first(void)
{
	main_thread = pthread_self();
	pthread_create(&threads[0], NULL, outlive_main, NULL);
	pthread_exit(NULL);
}

static void executed(void)
{
	step_after_exec();
}

static void *execute_or_stay_busy(void *unused)
{
	int is_chosen = pthread_barrier_wait(&barrier);
	if (is_chosen)
		become("executed");
	for (;;)
		raise(SIGTRAP);
	return unused;
}

static void exec_from_a_thread(void)
{
	handle(SIGTRAP, count_trap, 0);
	start_threads(execute_or_stay_busy);
	join_threads();
}

static void *spawn_in_every_way(void *unused)
{
	char command[4096], line[64];
	snprintf(command, sizeof command, "'%s' executed", program_path);
	REQUIRE(system(command) == 0);
	FILE *pipe = popen(command, "r");
	REQUIRE(pipe && fgets(line, sizeof line, pipe) && pclose(pipe) == 0);
	pid_t child;
	char *arguments[] = {program_path, "executed", NULL};
	REQUIRE(posix_spawn(&child, program_path, NULL, NULL, arguments, environ) == 0);
	require_success(child);
	mask_everything(SIG_BLOCK);
	if ((child = fork()) == 0) {
		step_in_child();
		mask_everything(SIG_UNBLOCK);
		raise(SIGTRAP);
		_exit(traps_handled != 1);
	}
	require_success(child);
	return unused;
}

static void spawn_from_threads(void)
{
	handle(SIGTRAP, count_trap, 0);
	start_threads(spawn_in_every_way);
	join_threads();
}

__attribute__((noinline)) static void leave_quietly(void)
{
	_exit(0);
}

static void *fork_without_end(void *unused)
{
	for (;; finished++)
		if (fork() == 0)
			leave_quietly();
	return unused;
}

/* Some child is likely to lose its parent before the parent can report it. */
static void exit_while_forking(void)
{
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	if (fork() == 0) {
		start_threads(fork_without_end);
		while (finished < THREADS)
			usleep(100);
		_exit(0);
	}
	for (int status; wait(&status) > 0;)
		REQUIRE(status == 0);
	step_after_main();
}

SCENARIOS(SCENARIO(race), SCENARIO(race_among_idle_threads), SCENARIO(race_blocked_beside_a_wait),
	  SCENARIO(race_blocked_beside_a_handler), SCENARIO(race_while_ignoring),
	  SCENARIO(race_under_sent_traps), SCENARIO(main_exits_first), SCENARIO(executed),
	  SCENARIO(exec_from_a_thread), SCENARIO(spawn_from_threads), SCENARIO(exit_while_forking))
