#include "run/record/background.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/input.h"
#include "base/path.h"
#include "base/text.h"
#include "run/descriptor.h"

#define WRITTEN "written"
#define FAILED "failed: "

static enum of_status status_path(struct arena *arena, const char *trace, const char **out,
				  struct of_error *err)
{
	return arena_format(arena, out, err, "%s.status", trace);
}

static enum of_status open_status_file(const char *trace, int *out, struct of_error *err)
{
	if (text_equals(trace, "-") || text_equals(trace, "/dev/stdout") ||
	    (access(trace, F_OK) == 0 && !path_is_regular_file(trace)))
		return FAIL(err, OF_E_USAGE, "%s: --background needs -o to name a regular file",
			    trace);
	SCOPED(arena) struct arena arena = {0};
	const char *path;
	TRY(status_path(&arena, trace, &path, err));
	int file = descriptor_above_standard(
		open(path, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
	if (file < 0)
		return FAIL(err, OF_E_SYSTEM, "%s: cannot write: %s; give -o another place", path,
			    strerror(errno));
	if (flock(file, LOCK_EX | LOCK_NB) == 0 && ftruncate(file, 0) == 0) {
		*out = file;
		return OF_OK;
	}
	int cause = errno;
	close(file);
	if (cause == EWOULDBLOCK)
		return FAIL(err, OF_E_USAGE,
			    "%s: another recording is writing it; give -o another name", trace);
	return FAIL(err, OF_E_SYSTEM, "%s: cannot lock: %s; give -o another place", path,
		    strerror(cause));
}

/* The front stops and continues with its job, as the command does, and dies of its own faults. */
static sigset_t forwarded_signals(void)
{
	static const int own[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT, SIGCHLD,
				  SIGSEGV, SIGBUS,  SIGILL,  SIGFPE};
	sigset_t signals;
	sigfillset(&signals);
	for (size_t i = 0; i < COUNT_OF(own); i++)
		sigdelset(&signals, own[i]);
	return signals;
}

/* With the sender's id, by which the recorder knows a signal that the command has had as well. */
static void forward(const struct signalfd_siginfo *signal, pid_t recorder)
{
	int number = signal->ssi_signo;
	if (signal->ssi_code == SI_KERNEL &&
	    (number == SIGINT || number == SIGQUIT || number == SIGWINCH))
		return;
	/* A process may not claim that a signal came from kill(), so another code stands in. */
	siginfo_t info = {.si_signo = number,
			  .si_code = signal->ssi_code == SI_QUEUE ? SI_QUEUE : SI_MESGQ};
	info.si_pid = signal->ssi_pid;
	info.si_uid = signal->ssi_uid;
	memcpy(&info.si_value, &signal->ssi_ptr, sizeof info.si_value);
	syscall(SYS_rt_sigqueueinfo, recorder, number, &info);
}

/* If no daemon is left, the recorder says nothing here, and ends as a plain one does. */
static int await_command(pid_t recorder, int channel, int signals)
{
	struct pollfd sources[] = {{channel, POLLIN, 0}, {signals, POLLIN, 0}};
	struct signalfd_siginfo signal;
	while (TEMP_FAILURE_RETRY(poll(sources, COUNT_OF(sources), -1)) > 0 && !sources[0].revents)
		if (read(signals, &signal, sizeof signal) == sizeof signal)
			forward(&signal, recorder);
	int wait_status;
	if (read(channel, &wait_status, sizeof wait_status) != sizeof wait_status)
		waitpid(recorder, &wait_status, 0);
	return wait_status;
}

enum of_status background_start(struct background *background, const char *trace, bool *is_front,
				int *wait_status, struct of_error *err)
{
	TRY(open_status_file(trace, &background->status_file, err));
	sigset_t forwarded = forwarded_signals(), old_mask;
	int ends[2], signals = descriptor_above_standard(signalfd(-1, &forwarded, SFD_CLOEXEC));
	if (signals < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return FAIL_SYSTEM(err, "%s: cannot start the recorder", trace);
	struct sigaction old_action;
	sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &old_action);
	sigprocmask(SIG_BLOCK, &forwarded, &old_mask);
	pid_t recorder = fork();
	if (recorder < 0)
		return FAIL_SYSTEM(err, "%s: cannot start the recorder", trace);
	*is_front = recorder > 0;
	close(ends[*is_front]);
	if (*is_front) {
		close(background->status_file);
		background->status_file = 0;
		*wait_status = await_command(recorder, ends[0], signals);
		return OF_OK;
	}
	close(signals);
	background->front = descriptor_above_standard(ends[1]);
	sigaction(SIGCHLD, &old_action, NULL);
	sigprocmask(SIG_SETMASK, &old_mask, NULL);
	return OF_OK;
}

void background_leave_session(const struct background *background)
{
	if (background->front)
		setsid();
}

static void silence_standard_error(void)
{
	int nothing = open("/dev/null", O_WRONLY);
	if (nothing < 0 || nothing == STDERR_FILENO)
		return;
	dup2(nothing, STDERR_FILENO);
	close(nothing);
}

void background_leave_front(struct background *background, int wait_status)
{
	if (!background->front)
		return;
	if (background->status_file)
		dup2(background->status_file, STDERR_FILENO);
	else
		silence_standard_error();
	send(background->front, &wait_status, sizeof wait_status, MSG_NOSIGNAL);
	close(background->front);
	background->front = 0;
	background->has_left_front = true;
}

void background_conclude(struct background *background, const struct of_error *failure)
{
	if (!background->status_file)
		return;
	struct of_error cause = failure ? *failure : (struct of_error){0};
	for (char *line_break; (line_break = strchr(cause.message, '\n'));)
		*line_break = ' ';
	dprintf(background->status_file, "%s%s\n", failure ? FAILED : WRITTEN, cause.message);
	if (background->has_left_front)
		silence_standard_error();
	close(background->status_file);
	background->status_file = 0;
}

enum of_status background_wait(const char *trace, void (*show)(const char *line),
			       struct of_error *err)
{
	SCOPED(arena) struct arena arena = {0};
	const char *path;
	TRY(status_path(&arena, trace, &path, err));
	if (access(path, F_OK) != 0)
		return FAIL(err, OF_E_USAGE,
			    "%s: no recording to wait for, as there is no %s; name the trace that "
			    "`record --background -o` was given",
			    trace, path);
	AUTO(input) struct input *input = NULL;
	TRY(input_open(path, &input, err));
	if (TEMP_FAILURE_RETRY(flock(input->descriptor, LOCK_SH)) != 0)
		return FAIL_SYSTEM(err, "%s: cannot wait for its lock", path);
	for (char *line;; show(line)) {
		TRY(input_line(input, &line, err));
		if (!line)
			return FAIL(err, OF_E_INPUT,
				    "%s: not finished, as the recorder was killed or the disk is "
				    "full; %s.partial has what was recorded",
				    trace, trace);
		if (text_after(line, FAILED))
			return FAIL(err, OF_E_INPUT, "%s", text_after(line, FAILED));
		if (text_equals(line, WRITTEN))
			return OF_OK;
	}
}
