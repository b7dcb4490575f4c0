#include "scenario.h"

#include <errno.h>
#include <setjmp.h>
#include <sys/epoll.h>
#include <ucontext.h>

STEP(in_handler)
STEP(one)
STEP(two)
STEP(three)

static volatile sig_atomic_t handled;
static sigjmp_buf escape;

static void on_signal(int number)
{
	(void)number;
	step_in_handler();
	REQUIRE(trap_is_blocked());
	handled++;
}

static void require_working_handler(void)
{
	int before = handled;
	REQUIRE(!trap_is_blocked());
	raise(SIGTRAP);
	REQUIRE(handled == before + 1);
}

static void own_trap_handler(void)
{
	handle(SIGTRAP, on_signal, 0);
	OWN_TRAP();
	step_one();
	OWN_TRAP();
	REQUIRE(handled == 2);
	require_working_handler();
}

static void own_trap_unhandled(void)
{
	step_one();
	OWN_TRAP();
}

static void own_trap_while_blocked(void)
{
	handle(SIGTRAP, on_signal, 0);
	mask_everything(SIG_BLOCK);
	step_one();
	OWN_TRAP();
}

static void one_shot_handler(void)
{
	handle(SIGTRAP, on_signal, SA_RESETHAND);
	raise(SIGTRAP);
	REQUIRE(trap_goes_to(SIG_DFL));
	raise(SIGTRAP);
}

static void blocked(void)
{
	handle(SIGTRAP, on_signal, 0);
	mask_everything(SIG_BLOCK);
	step_one();
	REQUIRE(trap_is_blocked());
	mask_everything(SIG_UNBLOCK);
	step_two();
	require_working_handler();
}

static void pending_while_blocked(void)
{
	handle(SIGTRAP, on_signal, 0);
	mask_everything(SIG_BLOCK);
	raise(SIGTRAP);
	step_one();
	kill(getpid(), SIGTRAP);
	step_two();
	REQUIRE(handled == 0);
	mask_everything(SIG_UNBLOCK);
	REQUIRE(handled == 2);
}

static void still_ignored_and_blocked(void)
{
	step_two();
	REQUIRE(trap_is_blocked() && trap_goes_to(SIG_IGN));
	mask_everything(SIG_UNBLOCK);
	step_three();
	raise(SIGTRAP);
	execlp("grep", "grep", "^SigIgn", "/proc/self/status", (char *)NULL);
}

static void *ignore_trap(void *unused)
{
	handle(SIGTRAP, SIG_IGN, 0);
	step_one();
	raise(SIGTRAP);
	mask_everything(SIG_BLOCK);
	become("still_ignored_and_blocked");
	return unused;
}

static void ignored_across_exec(void)
{
	pthread_t thread;
	pthread_create(&thread, NULL, ignore_trap, NULL);
	pthread_join(thread, NULL);
}

static void jump_out(int number)
{
	char here;
	stack_t stack;
	on_signal(number);
	REQUIRE(sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_ONSTACK);
	REQUIRE((size_t)(&here - (char *)stack.ss_sp) < stack.ss_size);
	siglongjmp(escape, 1);
}

static void faults_on_an_alternate_stack(void)
{
	static char stack[1 << 16];
	sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
	handle(SIGTRAP, on_signal, 0);
	handle(SIGSEGV, jump_out, SA_ONSTACK);
	handle(SIGILL, jump_out, SA_ONSTACK);
	if (!sigsetjmp(escape, 1))
		BAD_STORE();
	step_one();
	if (!sigsetjmp(escape, 1))
		ILLEGAL_INSTRUCTION();
	step_two();
	REQUIRE(handled == 2);
	require_working_handler();
}

static void block_on_return(int number, siginfo_t *info, void *context)
{
	(void)number, (void)info;
	sigaddset(&((ucontext_t *)context)->uc_sigmask, SIGTRAP);
}

static void masks_set_by_the_kernel(void)
{
	handle(SIGTRAP, on_signal, 0);
	sigaction(SIGUSR2,
		  &(struct sigaction){.sa_sigaction = block_on_return, .sa_flags = SA_SIGINFO},
		  NULL);
	raise(SIGUSR2);
	step_one();
	REQUIRE(trap_is_blocked());

	/* The handler runs under the mask that sigsuspend() was given. */
	sigset_t mask;
	sigemptyset(&mask);
	sigaddset(&mask, SIGUSR2);
	sigprocmask(SIG_SETMASK, &mask, NULL);
	signal(SIGUSR2, on_signal);
	raise(SIGUSR2);
	sigfillset(&mask);
	sigdelset(&mask, SIGUSR2);
	sigsuspend(&mask);
	step_two();
	require_working_handler();
}

static void count_quietly(int number)
{
	handled += number == SIGALRM;
}

/* Only a traced process is woken by the SIGCHLD that it ignores. */
static void wait_is_not_interrupted(void)
{
	int ends[2], poller = epoll_create1(0);
	struct epoll_event event = {.events = EPOLLIN};
	REQUIRE(pipe(ends) == 0 && epoll_ctl(poller, EPOLL_CTL_ADD, ends[0], &event) == 0);
	for (int i = 1; i <= 2; i++) {
		if (fork() == 0) {
			usleep(i * 40000);
			_exit(i == 2 && write(ends[1], "", 1) != 1);
		}
	}
	REQUIRE(epoll_wait(poller, &event, 1, -1) == 1);
	step_one();

	handle(SIGALRM, count_quietly, 0);
	ualarm(10000, 10000);
	REQUIRE(epoll_wait(epoll_create1(0), &event, 1, -1) < 0 && handled);
	mask_everything(SIG_BLOCK);
}

/* The two signals arrive together, in either order, as they are blocked until the wait begins. */
static void handled_signal_beside_an_ignored_one_interrupts(void)
{
	static const int ignored[] = {SIGHUP, SIGURG};
	struct epoll_event event;
	sigset_t none;
	sigemptyset(&none);
	signal(SIGHUP, SIG_IGN);
	handle(SIGALRM, count_quietly, SA_RESTART);
	mask_everything(SIG_BLOCK);
	for (int i = 0; i < 2; i++) {
		raise(ignored[i]);
		raise(SIGALRM);
		REQUIRE(epoll_pwait(epoll_create1(0), &event, 1, 20000, &none) < 0);
		REQUIRE(errno == EINTR && handled == i + 1);
	}
	step_one();
}

static void raise_ignored_signal(int number)
{
	(void)number;
	raise(SIGURG);
}

/* The ignored signal finds the thread just after a call that has rightly failed. */
static void ignored_signal_after_a_handler_restarts_nothing(void)
{
	struct epoll_event event;
	sigset_t alarm, none;
	sigemptyset(&none);
	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	handle(SIGALRM, raise_ignored_signal, 0);
	sigprocmask(SIG_BLOCK, &alarm, NULL);
	raise(SIGALRM);
	REQUIRE(epoll_pwait(epoll_create1(0), &event, 1, 20000, &none) < 0 && errno == EINTR);
	step_one();
}

static void wait_times_out_among_ignored_signals(void)
{
	pid_t parent = getpid(), child = fork();
	while (child == 0 && kill(parent, SIGURG) == 0)
		usleep(5000);
	struct epoll_event event;
	for (int i = 0; i < 2; i++)
		REQUIRE(epoll_wait(epoll_create1(0), &event, 1, 100) == 0);
	kill(child, SIGKILL);
	step_one();
}

static void child_stops_and_continues(void)
{
	int status;
	pid_t child = fork();
	if (child == 0) {
		raise(SIGSTOP);
		step_two();
		_exit(0);
	}
	REQUIRE(waitpid(child, &status, WUNTRACED) == child && WIFSTOPPED(status));
	usleep(20000);
	step_one();
	kill(child, SIGCONT);
	require_success(child);
}

SCENARIOS(SCENARIO(own_trap_handler), SCENARIO(own_trap_unhandled),
	  SCENARIO(own_trap_while_blocked), SCENARIO(one_shot_handler), SCENARIO(blocked),
	  SCENARIO(pending_while_blocked), SCENARIO(still_ignored_and_blocked),
	  SCENARIO(ignored_across_exec), SCENARIO(faults_on_an_alternate_stack),
	  SCENARIO(masks_set_by_the_kernel), SCENARIO(wait_is_not_interrupted),
	  SCENARIO(wait_times_out_among_ignored_signals),
	  SCENARIO(handled_signal_beside_an_ignored_one_interrupts),
	  SCENARIO(ignored_signal_after_a_handler_restarts_nothing),
	  SCENARIO(child_stops_and_continues))
