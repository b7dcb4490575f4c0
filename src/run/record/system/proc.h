/* What /proc says about a thread. Any of it can fail, as the thread can be killed at any time. */
#ifndef RUN_RECORD_SYSTEM_PROC_H
#define RUN_RECORD_SYSTEM_PROC_H

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "base/array.h"
#include "base/input.h"

#define SIGNAL_BIT(number) ((uint64_t)1 << ((number)-1))

struct proc_path {
	char text[64];
};

/* "/proc/THREAD/ENTRY". */
struct proc_path proc_path(pid_t thread, const char *entry);
struct proc_path proc_descriptor_path(pid_t thread, int descriptor);

struct proc_status {
	char name[64];
	bool running;
	pid_t process, parent;
	uint64_t pending, ignored, caught; /* sets of SIGNAL_BIT(), for the whole process */
	uint64_t own_pending, blocked;	   /* and for this thread */
};

bool proc_read_status(pid_t thread, struct proc_status *out);
/* The number of the system call that @thread waits in. False if it is in none. */
bool proc_read_waiting_call(pid_t thread, uint64_t *number);
/* An entry of the auxiliary vector of a 64-bit program, or 0. */
uint64_t proc_auxiliary_value(pid_t thread, uint64_t type);

/* Part of a file, mapped private and executable. */
struct code_mapping {
	uint64_t start, end, file_offset;
	const char *path;
};

/* Gives NULL if the mappings cannot be read. */
struct input *proc_open_mappings(pid_t thread);
/* @out->path is valid until the next call. */
bool proc_next_code_mapping(struct input *mappings, struct code_mapping *out);

bool proc_has_file_code_at(pid_t thread, uint64_t address);

/* Whether @path, as the thread would resolve it, leads to @file. */
bool proc_path_leads_to(pid_t thread, const char *path, const struct stat *file);

#endif
