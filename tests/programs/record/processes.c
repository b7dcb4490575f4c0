#include "scenario.h"

#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>

STEP(first)
STEP(in_child)
STEP(in_both)
STEP(after_exec)
STEP(last)

static void executed(void)
{
	step_after_exec();
}

static void forks(void)
{
	step_first();
	for (int i = 0; i < 3; i++) {
		pid_t child = fork();
		if (child == 0) {
			step_in_child();
			step_in_both();
			_exit(0);
		}
		require_success(child);
	}
	step_in_both();
	step_last();
	exit(42);
}

static void forks_twice(void)
{
	int parent_is_alive[2];
	REQUIRE(pipe(parent_is_alive) == 0);
	step_first();
	if (fork() != 0 || setsid() < 0 || fork() != 0)
		_exit(0);
	close(parent_is_alive[1]);
	char nothing;
	REQUIRE(read(parent_is_alive[0], &nothing, 1) == 0);
	step_last();
}

static void vforks(void)
{
	/* NOLINTBEGIN(clang-analyzer-unix.Vfork): a call in the child is what is tested */
	pid_t child = vfork();
	if (child == 0) {
		step_in_both();
		become("executed");
	}
	/* NOLINTEND(clang-analyzer-unix.Vfork) */
	require_success(child);
	step_in_both();
	step_last();
}

static void forks_undumpable(void)
{
	prctl(PR_SET_DUMPABLE, 0);
	forks();
}

static void clones_a_sibling(void)
{
	if (fork() == 0) {
		if (syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0) == 0)
			step_in_child();
		_exit(0);
	}
	require_success(-1);
	require_success(-1);
	step_last();
}

static void replaces_itself(void)
{
	REQUIRE(rename("replacement", program_path) == 0);
	become("executed");
}

static void uses_ptrace(void)
{
	step_first();
	ptrace(PTRACE_TRACEME, 0, 0, 0);
}

static void is_killed(void)
{
	step_last();
	raise(SIGKILL);
}

static void exits_at_once(void)
{
	step_last();
	_exit(5);
}

static void aborts(void)
{
	step_last();
	abort();
}

static void crashes(void)
{
	step_last();
	BAD_STORE();
}

/* Each line of input takes one step further. The handlers say which signals came. */
static void say_signal(int number)
{
	if (number == SIGTERM)
		PRINT("terminated");
	else
		PRINT("signalled");
}

static void serves(void)
{
	handle(SIGTERM, say_signal, SA_RESTART);
	handle(SIGHUP, say_signal, SA_RESTART);
	handle(SIGRTMIN, say_signal, SA_RESTART);
	dprintf(STDOUT_FILENO, "process %d\n", getpid());
	step_first();
	char line[64];
	if (fgets(line, sizeof line, stdin))
		step_in_both();
	if (fgets(line, sizeof line, stdin))
		forks();
}

static void serves_in_own_group(void)
{
	REQUIRE(setpgid(0, 0) == 0);
	serves();
}

static void serves_as_daemon(void)
{
	if (fork() != 0)
		_exit(6);
	setsid();
	dprintf(STDOUT_FILENO, "process %d\n", getpid());
	step_first();
	pause();
}

static void awaits_value(void)
{
	sigset_t awaited;
	sigemptyset(&awaited);
	sigaddset(&awaited, SIGRTMIN);
	sigprocmask(SIG_BLOCK, &awaited, NULL);
	step_first();
	siginfo_t info;
	REQUIRE(sigwaitinfo(&awaited, &info) == SIGRTMIN);
	dprintf(STDOUT_FILENO, "value %d\n", info.si_value.sival_int);
}

/* The recorder's id is on standard input. */
static void sends_value(void)
{
	char id[16];
	REQUIRE(fgets(id, sizeof id, stdin));
	REQUIRE(sigqueue(strtol(id, NULL, 10), SIGRTMIN, (union sigval){7}) == 0);
}

/* As `pg_ctl start` does. The daemon goes on when the pipe `stop` is opened and closed. */
static void starts_a_daemon(void)
{
	step_first();
	if (fork() != 0)
		_exit(6);
	setsid();
	REQUIRE(freopen("daemon.log", "w", stdout) && freopen("/dev/null", "w", stderr));
	step_in_child();
	REQUIRE(freopen("stop", "r", stdin));
	getchar();
	step_last();
}

static void closes_output(void)
{
	step_first();
	close(STDOUT_FILENO);
	getchar();
}

SCENARIOS(SCENARIO(executed), SCENARIO(forks), SCENARIO(forks_twice), SCENARIO(vforks),
	  SCENARIO(forks_undumpable), SCENARIO(clones_a_sibling), SCENARIO(replaces_itself),
	  SCENARIO(uses_ptrace), SCENARIO(is_killed), SCENARIO(exits_at_once), SCENARIO(aborts),
	  SCENARIO(crashes), SCENARIO(serves), SCENARIO(serves_in_own_group),
	  SCENARIO(awaits_value), SCENARIO(serves_as_daemon), SCENARIO(closes_output),
	  SCENARIO(sends_value), SCENARIO(starts_a_daemon))
