/*
 * The temporary files of a link, and the care of what it writes. The command always writes to its
 * own paths, since compilers derive other names from them. What was there is kept until the commit.
 */
#ifndef RUN_LINK_STAGE_H
#define RUN_LINK_STAGE_H

#include <stdbool.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/array.h"

/* A file that the command may write beside its output. */
struct side_file {
	const char *path;
	const char *copy; /* of what it held; NULL if it was not there */
	struct stat before;
};

struct stage {
	const char *output;
	/* For temporary files. No character in it means anything to a tool. */
	const char *directory;
	const char *backup_directory, *backup; /* of an older output; or NULL */
	ARRAY(struct side_file) side_files;
	text_array side_patterns; /* for those whose number is not known */
	bool is_open;		  /* there is something to undo */
	bool keeps_new_files;	  /* a failed link's map tells why it failed */
	struct arena arena;
};

/* Fills in a zeroed @stage, and sets an existing output aside. */
enum of_status stage_open(struct stage *stage, const char *output, struct of_error *err);
/* Without a commit, puts the output and the side files back as they were. */
void stage_deinit(struct stage *stage);

/* The path for a temporary file called @name. */
enum of_status stage_file(struct stage *stage, const char *name, const char **path,
			  struct of_error *err);

/* Makes a side file of @path. */
enum of_status stage_guard(struct stage *stage, const char *path, struct of_error *err);
/* Makes a side file of every path that is the output's with @suffix and anything after it. */
enum of_status stage_guard_all(struct stage *stage, const char *suffix, struct of_error *err);

static inline void stage_commit(struct stage *stage)
{
	stage->is_open = false;
}

#endif
