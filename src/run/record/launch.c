#include "run/record/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"
#include "run/emulated/qemu.h"
#include "run/record/system/seccomp.h"

#define TRACE_OPTIONS                                                                              \
	(PTRACE_O_EXITKILL | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |      \
	 PTRACE_O_TRACEEXEC | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD)

#define USE_THE_RUNTIME "or build the program with the instrumentation runtime"

struct child_report {
	int filter_error, exec_error;
};

/* Not execvp(), which hands a file that it cannot execute to the shell. */
static enum of_status find_command(const char *name, char **out, enum start_failure *failure,
				   struct of_error *err)
{
	if (strchr(name, '/'))
		return (*out = strdup(name)) ? OF_OK : FAIL_NO_MEMORY(err);
	const char *search = getenv("PATH");
	for (search = search ? search : "/bin:/usr/bin";; search++) {
		int length = strcspn(search, ":");
		char *path;
		if (asprintf(&path, "%.*s%s%s", length, search, length ? "/" : "", name) < 0)
			return FAIL_NO_MEMORY(err);
		bool exists = path_is_regular_file(path);
		bool executable = exists && access(path, X_OK) == 0;
		if (executable || (exists && !*out)) {
			free(*out);
			*out = TAKE(path);
		}
		free(path);
		search += length;
		if (executable || !*search)
			break;
	}
	if (*out)
		return OF_OK;
	*failure = START_NOT_FOUND;
	return FAIL(err, OF_E_INPUT, "%s: command not found in PATH; give its path, as in ./%s",
		    name, name);
}

static _Noreturn void become_command(const char *path, const struct record_request *request,
				     const struct relay *relay, int channel)
{
	/* No byte comes if the recorder could not attach, or has died. */
	char go;
	if (read(channel, &go, 1) != 1)
		_exit(EXIT_FAILURE);
	relay_restore_signals(relay);
	struct child_report report = {0};
	if (seccomp_install((request->module_patterns.count ? FOLLOW_LIBRARIES : 0) |
			    (request->sites.data ? FOLLOW_DATA : 0))) {
		execv(path, (char *const *)request->command);
		report.exec_error = errno;
	} else {
		report.filter_error = errno;
	}
	send(channel, &report, sizeof report, MSG_NOSIGNAL);
	_exit(EXIT_FAILURE);
}

static enum of_status attach(struct launch *launch, bool stops_at_exit, struct of_error *err)
{
	unsigned long options = TRACE_OPTIONS | (stops_at_exit ? PTRACE_O_TRACEEXIT : 0);
	if (ptrace(PTRACE_SEIZE, launch->process, 0, options) == 0) {
		send(launch->channel, "", 1, MSG_NOSIGNAL);
		return OF_OK;
	}
	int cause = errno;
	kill(launch->process, SIGKILL);
	waitpid(launch->process, NULL, 0);
	return FAIL(err, OF_E_SYSTEM,
		    "%s: cannot record: ptrace was refused (%s); run outside any debugger, allow "
		    "ptrace (kernel.yama.ptrace_scope at most 1; in a container, "
		    "--cap-add=SYS_PTRACE), " USE_THE_RUNTIME,
		    launch->path, strerror(cause));
}

enum of_status launch_start(struct launch *launch, const struct record_request *request,
			    const struct relay *relay, enum start_failure *failure,
			    struct of_error *err)
{
	TRY(find_command(request->command[0], &launch->path, failure, err));
	int ends[2];
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return FAIL_SYSTEM(err, "%s: cannot start", launch->path);
	launch->channel = ends[0];
	launch->process = fork();
	if (launch->process == 0) {
		close(ends[0]);
		become_command(launch->path, request, relay, ends[1]);
	}
	close(ends[1]);
	if (launch->process < 0)
		return FAIL_SYSTEM(err, "%s: cannot start", launch->path);
	return attach(launch, request->sites.data, err);
}

static const char *explain_exec_error(const char *path, int error)
{
	if (error == ENOEXEC)
		return "not an ELF file for this machine, nor a script that starts with #!; name "
		       "the linked program";
	if (error == ENOENT)
		return access(path, F_OK) == 0
			       ? "its interpreter does not exist; check its #! "
				 "line, or the dynamic loader that it was linked for"
			       : "no such file; check the path";
	if (error == EACCES)
		return "permission denied; name a program that you may execute (chmod +x)";
	return strerror(error);
}

enum of_status launch_explain(const struct launch *launch, enum start_failure *failure,
			      struct of_error *err)
{
	struct child_report report;
	if (recv(launch->channel, &report, sizeof report, MSG_DONTWAIT) != sizeof report)
		return FAIL(err, OF_E_SYSTEM, "%s: killed before it started", launch->path);
	if (report.filter_error)
		return FAIL(err, OF_E_SYSTEM,
			    "%s: cannot record: a seccomp filter was refused (%s); use Linux 4.17 "
			    "or later with seccomp allowed, " USE_THE_RUNTIME,
			    launch->path, strerror(report.filter_error));
	*failure = report.exec_error == ENOENT ? START_NOT_FOUND : START_CANNOT_EXECUTE;
	const char *qemu = report.exec_error == ENOEXEC ? qemu_for_program(launch->path) : NULL;
	if (qemu)
		return FAIL(err, OF_E_INPUT,
			    "%s: cannot run: not an ELF file for this machine; record it under "
			    "qemu: `orderfile record -- %s -L SYSROOT %s`",
			    launch->path, qemu, launch->path);
	return FAIL(err, OF_E_INPUT, "%s: cannot run: %s", launch->path,
		    explain_exec_error(launch->path, report.exec_error));
}

void launch_deinit(struct launch *launch)
{
	if (launch->channel >= 0)
		close(launch->channel);
	free(launch->path);
}
