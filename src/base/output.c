#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

/* Not mkstemp(): its mode is 0600, and the umask cannot be read without changing it. */
static int create_temporary(struct output *output)
{
	int directory_length = path_file_name(output->target) - output->target;
	for (unsigned attempt = 0;; attempt++) {
		AUTO_FREE char *path = NULL;
		if (asprintf(&path, "%.*s.orderfile-%d-%u.tmp", directory_length, output->target,
			     getpid(), attempt) < 0) {
			path = NULL;
			return -1;
		}
		int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
		if (descriptor >= 0)
			output->temporary = TAKE(path);
		if (descriptor >= 0 || errno != EEXIST)
			return descriptor;
	}
}

static int open_descriptor(struct output *output, const char *path)
{
	if (!path)
		return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
	struct stat existing;
	bool exists = stat(path, &existing) == 0;
	if (exists && !S_ISREG(existing.st_mode))
		return open(path, O_WRONLY | O_CLOEXEC);
	output->target = exists ? realpath(path, NULL) : strdup(path);
	if (!output->target)
		return -1;
	int descriptor = create_temporary(output);
	if (descriptor >= 0 && exists)
		fchmod(descriptor, existing.st_mode & 0777);
	return descriptor;
}

enum of_status output_open(const char *path, struct output **out, struct of_error *err)
{
	/* Replacing the file behind /dev/stdout would lose what the shell appends it to. */
	if (text_equals(path, "-") || text_equals(path, "/dev/stdout"))
		path = NULL;
	AUTO(output) struct output *output = NULL;
	TRY(ALLOCATE(output, 1, err));
	output->name = strdup(path ? path : "standard output");
	if (!output->name)
		return FAIL_NO_MEMORY(err);
	int descriptor = open_descriptor(output, path);
	if (descriptor < 0)
		return FAIL_SYSTEM(err, "%s: cannot write", output->name);
	output->file = fdopen(descriptor, "w");
	if (!output->file) {
		close(descriptor);
		return FAIL_NO_MEMORY(err);
	}
	*out = TAKE(output);
	return OF_OK;
}

enum of_status output_close(struct output *output, struct of_error *err)
{
	if (fflush(output->file) != 0 || ferror(output->file) || fclose(TAKE(output->file)) != 0)
		return FAIL_SYSTEM(err, "%s: cannot write", output->name);
	return OF_OK;
}

enum of_status output_commit(struct output *output, struct of_error *err)
{
	if (output->file)
		TRY(output_close(output, err));
	if (output->temporary && rename(output->temporary, output->target) != 0)
		return FAIL_SYSTEM(err, "%s: cannot replace", output->name);
	free(TAKE(output->temporary));
	return OF_OK;
}

void output_free(struct output *output)
{
	if (!output)
		return;
	if (output->file)
		fclose(output->file);
	if (output->temporary)
		unlink(output->temporary);
	free(output->temporary);
	free(output->target);
	free(output->name);
	free(output);
}
