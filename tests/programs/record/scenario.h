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

#ifdef __aarch64__
#define OWN_TRAP() __asm__ volatile("brk #0")
#define ILLEGAL_INSTRUCTION() __asm__ volatile("udf #0")
#define BAD_STORE() __asm__ volatile("strb wzr, [%0]" : : "r"(0L))
#define TRAP_WORD 0xd4200000u
#else
#define OWN_TRAP() __asm__ volatile("int3")
#define ILLEGAL_INSTRUCTION() __asm__ volatile("ud2")
#define BAD_STORE() __asm__ volatile("movb $0, 0")
#define TRAP_WORD 0xccccccccu
#endif

static void (*trap_handler)(int);

/* A handler that simply returned to an AArch64 trap would meet it again. */
static inline void pass_trap(int number, siginfo_t *info, void *context)
{
#ifdef __aarch64__
	if (info->si_code == TRAP_BRKPT)
		((ucontext_t *)context)->uc_mcontext.pc += 4;
#endif
	(void)info, (void)context;
	trap_handler(number);
}

static inline void handle(int number, void (*handler)(int), int flags)
{
	struct sigaction action = {.sa_handler = handler, .sa_flags = flags};
	if (number == SIGTRAP && handler != SIG_IGN) {
		trap_handler = handler;
		action.sa_sigaction = pass_trap;
		action.sa_flags |= SA_SIGINFO;
	}
	sigfillset(&action.sa_mask);
	REQUIRE(sigaction(number, &action, NULL) == 0);
}

static inline int trap_goes_to(void (*handler)(int))
{
	struct sigaction action;
	return sigaction(SIGTRAP, NULL, &action) == 0 &&
	       (action.sa_sigaction == pass_trap ? trap_handler : action.sa_handler) == handler;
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
