/*
 * terminal COMMAND...: plays both the user and the shell of a job on a terminal of its own.
 * The command is `processes serves`. It is suspended, resumed, typed at and interrupted.
 */
#include "scenario.h"

#include <fcntl.h>

static int keyboard;

static void type(const char *keys)
{
	REQUIRE(write(keyboard, keys, strlen(keys)) > 0);
}

static const char *await_text(const char *text)
{
	static char screen[4096];
	static size_t length;
	while (!strstr(screen, text)) {
		ssize_t got = read(keyboard, screen + length, sizeof screen - length - 1);
		REQUIRE(got > 0);
		length += got;
	}
	return strstr(screen, text) + strlen(text);
}

static pid_t start_job(int terminal, char **command)
{
	pid_t job = fork();
	if (job != 0)
		return job;
	setpgid(0, 0);
	signal(SIGTTOU, SIG_IGN);
	tcsetpgrp(terminal, getpid());
	signal(SIGTTOU, SIG_DFL);
	signal(SIGTSTP, SIG_DFL);
	signal(SIGINT, SIG_DFL);
	dup2(terminal, STDIN_FILENO);
	dup2(terminal, STDOUT_FILENO);
	execvp(command[0], command);
	_exit(91);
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

int main(int count, char **arguments)
{
	pid_t shell = fork();
	if (shell != 0) {
		require_success(shell);
		return 0;
	}
	alarm(60);
	keyboard = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	REQUIRE(count > 1 && setsid() > 0 && grantpt(keyboard) == 0 && unlockpt(keyboard) == 0);
	pid_t job = start_job(open(ptsname(keyboard), O_RDWR | O_CLOEXEC), arguments + 1);
	await_text("step_first");
	for (int i = 0; i < 2; i++) {
		type("\032");
		report(job);
		kill(-job, SIGCONT);
	}
	type("hello\n");
	await_text("step_in_both");
	type("\003");
	report(job);
	return 0;
}
