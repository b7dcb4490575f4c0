#include "cli/destination.h"

#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "cli/messages.h"

static const char *output_path;
static bool keeps_names_mangled;
static char temporary_path[PATH_MAX];

const struct option_spec output_options[] = {
	{"output", 'o', "FILE", "write to FILE, whole or not at all (default: standard output)",
	 .output = &output_path},
	{0},
};

const struct option_spec demangle_options[] = {
	{"no-demangle", 'm', NULL, "show C++ and Rust names as the linker has them",
	 .flag = &keeps_names_mangled},
	{0},
};

const char *destination_path(void)
{
	return output_path;
}

static void remove_temporary_and_die(int signal_number)
{
	unlink(temporary_path);
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

static void remove_on_interrupt(const char *path)
{
	static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE};
	snprintf(temporary_path, sizeof temporary_path, "%s", path);
	for (size_t i = 0; i < COUNT_OF(signals); i++)
		if (signal(signals[i], remove_temporary_and_die) == SIG_IGN)
			signal(signals[i], SIG_IGN);
	/* A file size limit then is a failed write, like a full disk. */
	signal(SIGXFSZ, SIG_IGN);
}

enum of_status destination_open(struct destination *destination, struct of_error *err)
{
	progress_end();
	TRY(output_open(output_path, &destination->output, err));
	if (destination->output->temporary)
		remove_on_interrupt(destination->output->temporary);
	destination->report.file = destination->output->file;
	destination->report.demangles = !keeps_names_mangled;
	return OF_OK;
}

enum of_status destination_commit(struct destination *destination, struct of_error *err)
{
	return output_commit(destination->output, err);
}

void destination_deinit(struct destination *destination)
{
	report_deinit(&destination->report);
	output_free(destination->output);
}
