/* Finds the very file that a stopped thread has mapped, whatever its root and its mounts are. */
#ifndef RUN_RECORD_OPEN_FILE_H
#define RUN_RECORD_OPEN_FILE_H

#include <limits.h>

#include "run/record/targets.h"

/*   SCOPED(open_file) struct open_file open = NO_OPEN_FILE; */
struct open_file {
	struct loaded_file file;
	int descriptor; /* O_PATH */
	bool is_linked; /* the kernel itself led to it, so it is beyond doubt */
	char handle[32], path[PATH_MAX];
};

#define NO_OPEN_FILE                                                                               \
	{                                                                                          \
		.descriptor = -1                                                                   \
	}

void open_file_deinit(struct open_file *open);

/* The regular file behind the @link in /proc/THREAD. Sets errno if it cannot be opened. */
bool open_file_by_link(pid_t thread, const char *link, struct open_file *out);
/* For a @mapping that has no such link. */
bool open_file_by_mapping(pid_t thread, const struct mapping *mapping, struct open_file *out);
/* Gives the file this @name, which may be NULL, if that leads to it for the thread. */
void open_file_offer_name(struct open_file *open, pid_t thread, const char *name);

/* A new descriptor that can be read, or -1. */
int open_file_reopen(const struct open_file *open);
struct mapped_file open_file_identify(const struct open_file *open);
bool open_file_is_mapped_by(const struct open_file *open, const struct mapping *mapping);

#endif
