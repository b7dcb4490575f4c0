/*
 * Programs for the recorder's tests. A step is a function that prints its own name, so the output
 * of a run says, without the recorder, which steps a trace must hold.
 */
#ifndef SCENARIO_H
#define SCENARIO_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define PRINT(text) ((void)!write(STDOUT_FILENO, text "\n", sizeof(text)))

#define STEP(name)                                                                                 \
	__attribute__((noinline, used)) static void step_##name(void)                              \
	{                                                                                          \
		PRINT("step_" #name);                                                              \
	}

#define REQUIRE(condition) ((condition) ? (void)0 : (PRINT("failed: " #condition), _exit(90)))

STEP(never_called)

struct scenario {
	const char *name;
	void (*run)(void);
};

static char *program_path;

/* Runs the scenario that the first argument names. */
#define SCENARIOS(...)                                                                             \
	int main(int count, char **arguments)                                                      \
	{                                                                                          \
		static const struct scenario all[] = {__VA_ARGS__, {0}};                           \
		const struct scenario *scenario = all;                                             \
		program_path = arguments[0];                                                       \
		while (count > 1 && scenario->name && strcmp(scenario->name, arguments[1]) != 0)   \
			scenario++;                                                                \
		REQUIRE(count > 1 && scenario->name);                                              \
		scenario->run();                                                                   \
		return 0;                                                                          \
	}

#define SCENARIO(function)                                                                         \
	{                                                                                          \
#function, function                                                                \
	}

static inline void become(const char *scenario)
{
	execl(program_path, program_path, scenario, (char *)NULL);
	_exit(91);
}

static inline void require_success(pid_t child)
{
	int status;
	REQUIRE(waitpid(child, &status, 0) > 0 && status == 0);
}

static inline void handle(int number, void (*handler)(int), int flags)
{
	struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
	sigfillset(&action.sa_mask);
	REQUIRE(sigaction(number, &action, NULL) == 0);
}

static inline int trap_goes_to(void (*handler)(int))
{
	struct sigaction action;
	return sigaction(SIGTRAP, NULL, &action) == 0 && action.sa_handler == handler;
}

static inline int trap_is_blocked(void)
{
	sigset_t mask;
	return pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0 && sigismember(&mask, SIGTRAP);
}

static inline void mask_everything(int how)
{
	sigset_t all;
	sigfillset(&all);
	pthread_sigmask(how, &all, NULL);
}

#endif
