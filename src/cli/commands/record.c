#include "run/record/record.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "run/record/background.h"

enum {
	EXIT_RECORDER_FAILED = 125,
	EXIT_CANNOT_EXECUTE = 126,
	EXIT_NOT_FOUND = 127,
	EXIT_SIGNAL_BASE = 128,
};

static bool in_background, only_waits;
static struct background background;
static struct of_error late_failure;
static struct record_request request;

static void report_trace(const struct record_summary *summary)
{
	char unarmed[64] = "", unsized[80] = "", skipped[40] = "";
	if (summary->skipped)
		snprintf(skipped, sizeof skipped, "; %zu skipped", summary->skipped);
	if (summary->unarmed)
		snprintf(unarmed, sizeof unarmed, "; %zu could not be armed", summary->unarmed);
	if (summary->unsized)
		snprintf(unsized, sizeof unsized,
			 "; %zu symbol%s without a size could not be armed", summary->unsized,
			 plural(summary->unsized));
	say("%s: %zu of %zu function%s ran, in %zu module%s%s%s%s", summary->trace, summary->called,
	    summary->functions, plural(summary->functions), summary->modules,
	    plural(summary->modules), skipped, unarmed, unsized);
	if (summary->runs_on)
		say("the program runs on; the recorder stays with it, and passes signals on");
	background_conclude(&background, NULL);
}

static void note_failure(const struct of_error *cause)
{
	late_failure = *cause;
	background_conclude(&background, cause);
}

static void return_to_caller(int wait_status)
{
	if (!in_background)
		return;
	if (late_failure.status != OF_OK) {
		say("%s", late_failure.message);
		wait_status = W_EXITCODE(EXIT_RECORDER_FAILED, 0);
	} else {
		say("the command has ended; the recorder, process %d, stays with its daemons; wait "
		    "for the trace with: orderfile record --wait %s",
		    getpid(), request.trace);
	}
	background_leave_front(&background, wait_status);
}

static void print_line(const char *line)
{
	fprintf(stderr, "%s\n", line);
}

static void print_waiting(const char *processes)
{
	if (!in_background)
		say("the command has ended; waiting for %s; Ctrl-C and SIGTERM are passed on",
		    processes);
}

static struct record_request request = {
	.trace = "orderfile.trace",
	.sites = {.warnings = &printed_warnings},
	.warnings = &printed_warnings,
	.on_trace_finished = report_trace,
	.on_failure = note_failure,
	.on_command_ended = return_to_caller,
	.on_waiting = print_waiting,
};

static const struct option_spec options[] = {
	{"output", 'o', "TRACE", "write the trace here (default: orderfile.trace)",
	 .output = &request.trace},
	{"module", 0, "GLOB",
	 "also record the programs and libraries whose path or file name matches; may be repeated",
	 .list = &request.module_patterns},
	{"inlined", 0, NULL,
	 "also note which inlined copies of functions run, for coverage by source function; needs "
	 "-g",
	 .flag = &request.sites.inlined},
	{"data", 0, NULL,
	 "also note which pages of read-only data are touched, so that it can be ordered",
	 .flag = &request.sites.data},
	{"blocks", 0, NULL,
	 "also note which basic blocks run, for `generate --blocks-output`; needs clang's block "
	 "map",
	 .flag = &request.sites.blocks},
	{"no-symbols", 0, NULL,
	 "find a stripped file's functions in its unwind tables; -b names them later",
	 .flag = &request.sites.no_symbols},
	{"skip", 0, "GLOB", "leave the code of the functions that match untouched; may be repeated",
	 .list = &request.sites.skip},
	{"duration", 0, "SECONDS", "finish the trace after this long, and let the program run on",
	 .number = &request.duration},
	{"phase-after", 0, "SECONDS",
	 "end the start-up phase after this long, as SIGUSR1 to the recorder does",
	 .number = &request.phase_after},
	{"background", 0, NULL,
	 "return when the command does, and finish the trace when its daemons do",
	 .flag = &in_background},
	{"wait", 0, NULL,
	 "run nothing, but wait for the trace of a --background recording, given in place of "
	 "COMMAND; exit with 0 if it was written",
	 .flag = &only_waits},
	{"debug-file", 0, "FILE",
	 "take the symbols of a stripped module from this debug file, or directory of them",
	 .text = &request.debug_file, .file = INPUT_FILE},
	{0},
};

/* The recorder's own descriptors are all closed on exec. It keeps standard error for messages. */
static bool is_inherited_stream(int descriptor)
{
	struct stat file;
	if (descriptor == STDERR_FILENO || fcntl(descriptor, F_GETFD) != 0)
		return false;
	return descriptor < STDERR_FILENO || (fstat(descriptor, &file) == 0 &&
					      (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)));
}

/* The other end of a pipe must see it close when the program closes it. */
static void let_go_of_streams(void)
{
	int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
	if (nothing < 0)
		return;
	DIR *descriptors = opendir("/proc/self/fd");
	for (const struct dirent *entry; descriptors && (entry = readdir(descriptors));) {
		int descriptor = strtol(entry->d_name, NULL, 10);
		if (entry->d_name[0] != '.' && is_inherited_stream(descriptor))
			dup2(nothing, descriptor);
	}
	if (descriptors)
		closedir(descriptors);
	close(nothing);
}

static enum of_status record(int *wait_status, enum start_failure *failure, struct of_error *err)
{
	AUTO(recorder) struct recorder *recorder = NULL;
	TRY(recorder_start(&request, &recorder, failure, err));
	let_go_of_streams();
	background_leave_session(&background);
	return recorder_run(recorder, wait_status, err);
}

/* A shell leaves a loop on Ctrl-C only if the command really died of the signal. */
static void die_of(int number)
{
	sigset_t only;
	sigemptyset(&only);
	sigaddset(&only, number);
	prctl(PR_SET_DUMPABLE, 0); /* our core file would replace the program's */
	signal(number, SIG_DFL);
	sigprocmask(SIG_UNBLOCK, &only, NULL);
	raise(number);
}

static enum of_status wait_for_trace(const char *const *operands, struct of_error *err)
{
	if (operands[1] || in_background)
		return FAIL(
			err, OF_E_USAGE,
			"--wait takes only the trace of a recording that --background has begun");
	return background_wait(operands[0], print_line, err);
}

static enum of_status run(struct invocation *call, struct of_error *err)
{
	if (only_waits)
		return wait_for_trace(call->operands, err);
	request.command = call->operands;
	request.sites.needs_block_map = request.module_patterns.count == 0;
	TRY(site_options_check(&request.sites, err));
	int wait_status = 0;
	bool is_front = false;
	if (in_background)
		TRY(background_start(&background, request.trace, &is_front, &wait_status, err));
	enum start_failure failure;
	enum of_status status = is_front ? OF_OK : record(&wait_status, &failure, err);
	if (status != OF_OK)
		background_conclude(&background, err);
	if (status != OF_OK && failure == START_RECORDER_FAILED)
		return status;
	if (status != OF_OK) {
		say("%s", err->message);
		call->exit_status =
			failure == START_NOT_FOUND ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE;
	} else if (WIFSIGNALED(wait_status)) {
		die_of(WTERMSIG(wait_status));
		call->exit_status = EXIT_SIGNAL_BASE + WTERMSIG(wait_status);
	} else {
		call->exit_status = WEXITSTATUS(wait_status);
	}
	return OF_OK;
}

const struct command record_command = {
	.name = "record",
	.summary = "run a program and note the first call of each function",
	.operands = "[--] COMMAND...",
	.description =
		"Runs an unmodified x86-64 or AArch64 program and writes a trace of the functions "
		"that ran, "
		"in order of first call, across all its threads and processes. The program needs "
		"its symbol table, or a debug file. Each function is slowed down once.\n"
		"The command's own executable is recorded. Name libraries, or the program behind "
		"a wrapper script, with --module. The recorder stays until every descendant has "
		"ended, and passes signals on.\n"
		"Where qemu-user runs a program for another processor, as in `qemu-aarch64 ./app`, "
		"that program is recorded.\n"
		"The exit status is the command's; or 125 if recording failed, 126 if the command "
		"cannot be run, and 127 if it was not found.",
	.examples = EXAMPLES(
		"orderfile record -o start.trace -- ./app --typical-args",
		"orderfile record --module 'libapp.so*' -- ./run-tests.sh",
		"orderfile record --phase-after 2 --duration 60 -- ./server",
		"orderfile record --background --module postgres -o pg.trace -- pg_ctl start",
		"orderfile record --wait pg.trace"),
	.options = OPTION_TABLES(options),
	.group = GROUP_ORDERING,
	.rank = 1,
	.least_operands = 1,
	.most_operands = ANY_NUMBER,
	.takes_command_line = true,
	.failure_status = EXIT_RECORDER_FAILED,
	.run = run,
};
