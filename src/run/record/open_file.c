#include "run/record/open_file.h"

#include <fcntl.h>
#include <unistd.h>

void open_file_deinit(struct open_file *open)
{
	if (open->descriptor >= 0)
		close(open->descriptor);
	open->descriptor = -1;
}

/* Takes over @descriptor. The caller fills in the path. */
static bool hold(struct open_file *out, int descriptor)
{
	open_file_deinit(out);
	out->descriptor = descriptor;
	out->file = (struct loaded_file){.path = out->path, .handle = out->handle};
	snprintf(out->handle, sizeof out->handle, "/proc/self/fd/%d", descriptor);
	return descriptor >= 0 && fstat(descriptor, &out->file.identity) == 0 &&
	       S_ISREG(out->file.identity.st_mode);
}

bool open_file_by_link(pid_t thread, const char *link, struct open_file *out)
{
	return out->is_linked = hold(out, proc_open(thread, link, O_PATH)) &&
				proc_read_link(thread, link, out->path, sizeof out->path);
}

void open_file_offer_name(struct open_file *open, pid_t thread, const char *name)
{
	SCOPED(open_file) struct open_file named = NO_OPEN_FILE;
	if (name && hold(&named, proc_open_path(thread, name, O_PATH)) &&
	    named.file.identity.st_dev == open->file.identity.st_dev &&
	    named.file.identity.st_ino == open->file.identity.st_ino)
		open->file.name = name;
}

int open_file_reopen(const struct open_file *open)
{
	char link[32];
	snprintf(link, sizeof link, "fd/%d", open->descriptor);
	return proc_open(getpid(), link, O_RDONLY);
}

struct mapped_file open_file_identify(const struct open_file *open)
{
	int readable = open_file_reopen(open);
	if (readable < 0)
		return (struct mapped_file){0};
	struct mapped_file file = proc_identify_file(readable);
	close(readable);
	return file;
}

bool open_file_is_mapped_by(const struct open_file *open, const struct mapping *mapping)
{
	const struct stat *file = &open->file.identity;
	return mapped_files_equal(mapping->file,
				  (struct mapped_file){file->st_dev, file->st_ino}) ||
	       mapped_files_equal(mapping->file, open_file_identify(open));
}

/* The path is as the thread sees it after pivot_root(), but as the recorder does after chroot(). */
bool open_file_by_mapping(pid_t thread, const struct mapping *mapping, struct open_file *out)
{
	snprintf(out->path, sizeof out->path, "%s", mapping->path);
	return (hold(out, proc_open_path(thread, mapping->path, O_PATH)) &&
		open_file_is_mapped_by(out, mapping)) ||
	       (hold(out, open(mapping->path, O_PATH | O_CLOEXEC)) &&
		open_file_is_mapped_by(out, mapping));
}
