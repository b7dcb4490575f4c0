#include "run/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

struct interrupts interrupts_hold(void)
{
	static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
	struct interrupts interrupts;
	sigemptyset(&interrupts.held);
	sigaddset(&interrupts.held, SIGCHLD);
	for (size_t i = 0; i < COUNT_OF(endings); i++) {
		struct sigaction action;
		if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(&interrupts.held, endings[i]);
	}
	sigprocmask(SIG_BLOCK, &interrupts.held, &interrupts.old_mask);
	return interrupts;
}

void interrupts_deinit(struct interrupts *interrupts)
{
	sigprocmask(SIG_SETMASK, &interrupts->old_mask, NULL);
}

/* Like the functions that it calls, these two return an error number. */
static int add_redirections(const struct process_spec *spec, posix_spawn_file_actions_t *actions)
{
	int error = 0;
	if (spec->input_path)
		error = posix_spawn_file_actions_addopen(actions, STDIN_FILENO, spec->input_path,
							 O_RDONLY, 0);
	if (error || !spec->output_path)
		return error;
	error = posix_spawn_file_actions_addopen(actions, STDOUT_FILENO, spec->output_path,
						 O_WRONLY | O_CREAT | O_TRUNC, 0666);
	if (error || spec->inherits_errors)
		return error;
	if (spec->error_path)
		return posix_spawn_file_actions_addopen(actions, STDERR_FILENO, spec->error_path,
							O_WRONLY | O_CREAT | O_TRUNC, 0666);
	return posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, STDERR_FILENO);
}

static int spawn(const struct process_spec *spec, char *const *environment, pid_t *child)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	posix_spawn_file_actions_init(&actions);
	posix_spawnattr_init(&attributes);
	if (spec->interrupts) {
		/* A group of its own is not the terminal's, and must not be stopped for writing. */
		sigset_t mask = spec->interrupts->old_mask;
		sigaddset(&mask, SIGTTOU);
		sigaddset(&mask, SIGTTIN);
		posix_spawnattr_setsigmask(&attributes, &mask);
		posix_spawnattr_setflags(&attributes,
					 POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
	}
	int error = add_redirections(spec, &actions);
	if (!error)
		error = posix_spawnp(child, spec->arguments[0], &actions, &attributes,
				     (char *const *)spec->arguments, environment);
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

/* Waits until @child has ended, without reaping it. Returns the signal passed on, or 0. */
static int pass_on_interrupts(const struct interrupts *interrupts, pid_t child)
{
	for (int passed_on = 0;;) {
		siginfo_t info = {0};
		if (waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid)
			return passed_on;
		int received = sigwaitinfo(&interrupts->held, NULL);
		if (received > 0 && received != SIGCHLD) {
			kill(-child, received);
			passed_on = received;
		}
	}
}

static enum of_status environment_with(const char *setting, text_array *environment,
				       struct of_error *err)
{
	size_t name_length = setting ? strcspn(setting, "=") + 1 : 0;
	for (char **variable = environ; variable && *variable; variable++)
		if (!setting || strncmp(*variable, setting, name_length) != 0)
			TRY(ARRAY_PUSH(*environment, *variable, err));
	if (setting)
		TRY(ARRAY_PUSH(*environment, setting, err));
	return ARRAY_PUSH(*environment, NULL, err);
}

struct process_result process_result_of(int wait_status)
{
	int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
	return (struct process_result){signal ? 128 + signal : WEXITSTATUS(wait_status), signal};
}

enum of_status process_start(const struct process_spec *spec, pid_t *child, struct of_error *err)
{
	/* If our parent left this ignored, the kernel would discard the child's status. */
	struct sigaction action;
	if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
		signal(SIGCHLD, SIG_DFL);

	AUTO_FREE text_array environment = {0};
	TRY(environment_with(spec->setting, &environment, err));
	errno = spawn(spec, (char *const *)environment.items, child);
	return errno ? FAIL_SYSTEM(err, "%s: cannot run", spec->arguments[0]) : OF_OK;
}

enum of_status process_run(const struct process_spec *spec, struct process_result *result,
			   struct of_error *err)
{
	pid_t child = 0;
	TRY(process_start(spec, &child, err));
	int interrupt = spec->interrupts ? pass_on_interrupts(spec->interrupts, child) : 0;
	int status;
	if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
		return FAIL_SYSTEM(err, "%s: cannot wait for it", spec->arguments[0]);
	*result = process_result_of(status);
	if (!interrupt)
		return OF_OK;
	raise(interrupt); /* it stays pending until interrupts_deinit() */
	return FAIL(err, OF_E_SYSTEM, "%s: interrupted", spec->arguments[0]);
}
