/*
 * terminal COMMAND...: plays both the user and the shell of a job on a terminal of its own.
 * The command is `processes serves`. It is suspended, resumed, typed at and interrupted. A stop
 * and a SIGCONT discard each other, so they follow one another by gaps of many lengths.
 */
#include "scenario.h"

#include <fcntl.h>
#include <time.h>

enum {
	GAP_STEP = 5000, /* nanoseconds */
	GAPS = 16,
};

static int keyboard;

static void type(const char *keys)
{
	REQUIRE(write(keyboard, keys, strlen(keys)) > 0);
}

/* Reads the screen up to the end of the next @text. */
static void await_text(const char *text)
{
	for (size_t matched = 0; text[matched];) {
		char shown;
		REQUIRE(read(keyboard, &shown, 1) == 1);
		matched = shown == text[matched] ? matched + 1 : shown == text[0];
	}
}

static pid_t start_job(int terminal, char **command)
{
	pid_t job = fork();
	if (job != 0)
		return job;
	setpgid(0, 0);
	tcsetpgrp(terminal, getpid());
	signal(SIGTTOU, SIG_DFL);
	signal(SIGTSTP, SIG_DFL);
	signal(SIGINT, SIG_DFL);
	dup2(terminal, STDIN_FILENO);
	dup2(terminal, STDOUT_FILENO);
	execvp(command[0], command);
	_exit(91);
}

/* As in a pipeline. The keys are meant for it too. */
static pid_t add_idle_stage(pid_t job)
{
	signal(SIGINT, SIG_DFL);
	signal(SIGTSTP, SIG_DFL);
	pid_t stage = fork();
	if (stage == 0) {
		close(keyboard);
		alarm(60);
		pause();
	}
	REQUIRE(setpgid(stage, job) == 0);
	return stage;
}

static void report(pid_t job)
{
	int status;
	REQUIRE(waitpid(job, &status, WUNTRACED) == job);
	if (WIFSTOPPED(status))
		printf("stopped by %s\n", sigabbrev_np(WSTOPSIG(status)));
	else if (WIFSIGNALED(status))
		printf("ended by %s\n", sigabbrev_np(WTERMSIG(status)));
}

/* A sleep would last too long. */
static void spin(long nanoseconds)
{
	struct timespec start, now;
	clock_gettime(CLOCK_MONOTONIC, &start);
	do
		clock_gettime(CLOCK_MONOTONIC, &now);
	while ((now.tv_sec - start.tv_sec) * 1000000000 + now.tv_nsec - start.tv_nsec <
	       nanoseconds);
}

static void suspend_again_and_again(pid_t job)
{
	for (long i = 0; i < GAPS; i++) {
		type("\032");
		report(job);
		REQUIRE(tcsetpgrp(keyboard, job) == 0);
		kill(-job, SIGCONT);
		spin(i * GAP_STEP);
	}
}

static void require_running(pid_t job)
{
	usleep(5000);
	kill(job, SIGHUP);
	await_text("signalled");
}

/* These must not be taken for copies of the signals that the whole group has just had. */
static void signal_the_leader_alone(pid_t job)
{
	require_running(job);
	kill(job, SIGTSTP);
	report(job);
	kill(job, SIGCONT);
	require_running(job);
}

static void resume_before_it_stops(pid_t job)
{
	for (long i = 0; i < GAPS; i++) {
		kill(-job, SIGTSTP);
		spin(i * GAP_STEP);
		kill(-job, SIGCONT);
		require_running(job);
	}
}

int main(int count, char **arguments)
{
	pid_t shell = fork();
	if (shell != 0) {
		require_success(shell);
		return 0;
	}
	alarm(60);
	setlinebuf(stdout);
	signal(SIGTTOU, SIG_IGN);
	keyboard = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	REQUIRE(count > 1 && setsid() > 0 && grantpt(keyboard) == 0 && unlockpt(keyboard) == 0);
	pid_t job = start_job(open(ptsname(keyboard), O_RDWR | O_CLOEXEC), arguments + 1);
	await_text("step_first");
	pid_t stage = add_idle_stage(job);
	suspend_again_and_again(job);
	signal_the_leader_alone(job);
	resume_before_it_stops(job);
	type("hello\n");
	await_text("step_in_both");
	type("\032");
	report(job);
	report(stage);
	REQUIRE(tcsetpgrp(keyboard, job) == 0);
	kill(-job, SIGCONT);
	require_running(job);
	type("\003");
	report(job);
	report(stage);
	return 0;
}
