/* What /proc says about a thread. Any of it can fail, as the thread can be killed at any time. */
#ifndef RUN_RECORD_SYSTEM_PROC_H
#define RUN_RECORD_SYSTEM_PROC_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "base/array.h"

#define SIGNAL_BIT(number) ((uint64_t)1 << ((number)-1))

/*
 * Checks that /proc numbers processes as the caller does, and keeps hold of it, so that nothing
 * that is mounted later can make an id lead to a stranger. Call it before the rest.
 */
enum of_status proc_init(struct of_error *err);
void proc_deinit(void);

/* open() and readlink() for /proc/THREAD/ENTRY. The descriptor is closed on exec. */
int proc_open(pid_t thread, const char *entry, int flags);
bool proc_read_link(pid_t thread, const char *entry, char *text, size_t size);
/* open() for @path as the thread would resolve it. */
int proc_open_path(pid_t thread, const char *path, int flags);

struct proc_status {
	char name[64];
	bool running;
	pid_t process, parent;
	unsigned inner_namespaces;	   /* how many pid namespaces it is below that of /proc */
	pid_t own_id;			   /* in the innermost */
	uint64_t pending, ignored, caught; /* sets of SIGNAL_BIT(), for the whole process */
	uint64_t own_pending, blocked;	   /* and for this thread */
};

bool proc_read_status(pid_t thread, struct proc_status *out);
/* Its seccomp filters. Before Linux 5.9 it is 0. */
unsigned proc_count_filters(pid_t thread);
/* Of the system call that @thread is stopped in. */
bool proc_read_first_argument(pid_t thread, uint64_t *out);
/* An entry of the auxiliary vector of a 64-bit program, or 0. */
uint64_t proc_auxiliary_value(pid_t thread, uint64_t type);

/* A file as a list of mappings shows it. On overlayfs and btrfs, stat() gives other numbers. */
struct mapped_file {
	uint64_t device, inode;
};

static inline bool mapped_files_equal(struct mapped_file a, struct mapped_file b)
{
	return a.inode && a.inode == b.inode && a.device == b.device;
}

/* Zeroed if the file cannot be mapped. */
struct mapped_file proc_identify_file(int descriptor);

struct mapping {
	uint64_t start, end, file_offset;
	bool is_private_code;
	struct mapped_file file; /* zeroed if there is none */
	const char *path;	 /* a hint: it may lead to another file here, or nowhere */
};

/*
 *   SCOPED(proc_lines) struct proc_lines mappings = proc_open_mappings(thread);
 *   for (struct mapping mapping; proc_next_mapping(&mappings, &mapping);)
 * The list is empty if it cannot be read. A path is valid until the next call.
 */
struct proc_lines {
	FILE *file;
	char *line;
	size_t size;
};

struct proc_lines proc_open_mappings(pid_t thread);
bool proc_next_mapping(struct proc_lines *mappings, struct mapping *out);
void proc_lines_deinit(struct proc_lines *lines);

/* The file that @thread has at @address. */
struct mapped_file proc_file_at(pid_t thread, uint64_t address);

#endif
