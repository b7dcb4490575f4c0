/* The temporary files of a link, and the care of its output. */
#ifndef RUN_LINK_STAGE_H
#define RUN_LINK_STAGE_H

#include <stdbool.h>

#include "base/arena.h"

struct stage {
	const char *output;	   /* the user's */
	const char *staged_output; /* the same file name, in `directory` */
	const char *directory;	   /* beside the output, so that a rename can replace that */
	const char *work_directory;
	const char *backup; /* where an older output waits during a link in place */
	bool links_in_place;
	struct arena arena;
};

/* Fills in a zeroed @stage. */
enum of_status stage_open(struct stage *stage, const char *output, struct of_error *err);
/* Without a commit, puts the output back as it was. Removes every temporary file. */
void stage_deinit(struct stage *stage);

/* The path for a temporary file called @name. */
enum of_status stage_file(struct stage *stage, const char *name, const char **path,
			  struct of_error *err);

/*
 * Whether the last link depended on where its output went: it wrote other files beside it, or the
 * path is among the @size bytes of the output.
 */
bool stage_path_has_leaked(const struct stage *stage, const char *bytes, size_t size);

/* Sets an existing output aside, for a link that must write to the real path. */
enum of_status stage_link_in_place(struct stage *stage, struct of_error *err);
enum of_status stage_commit(struct stage *stage, struct of_error *err);

#endif
