/* The files that are recorded. Each is read once, however many processes load it. */
#ifndef RUN_RECORD_TARGETS_H
#define RUN_RECORD_TARGETS_H

#include <sys/stat.h>

#include "run/record/record.h"
#include "run/record/tracee/target.h"

/* A file that a process has just mapped. */
struct loaded_file {
	struct stat identity;
	const char *path;   /* with symbolic links resolved */
	const char *name;   /* as the process asked for it, or NULL */
	const char *handle; /* a path that opens it even if it has been deleted */
	bool is_executed;   /* by the kernel, which then lets nobody write to it */
	bool is_guest;	    /* of an emulator, so it is for any processor and gets no traps */
};

struct pattern_outcome {
	bool matched;
	const char *near_miss; /* the path of a loaded file with the pattern in its name, or NULL */
};

struct targets {
	const struct record_request *request;
	ARRAY(struct target *) all; /* by id in `files` */
	struct id_table files;
	struct pattern_outcome *patterns;
	const char *command_path; /* its executable is recorded even if it is replaced */
	struct stat command_identity;
	struct arena arena;
};

enum of_status targets_init(struct targets *targets, const struct record_request *request,
			    struct of_error *err);
void targets_deinit(struct targets *targets);

/* Makes @file, which the command at @command_path has turned out to execute, a target. */
enum of_status targets_add_command(struct targets *targets, const struct loaded_file *file,
				   const char *command_path, struct of_error *err);
/* Gives NULL for a file that is not recorded, with a warning if it was asked for. */
enum of_status targets_find(struct targets *targets, const struct loaded_file *file,
			    struct target **out, struct of_error *err);

#endif
