/* An output file that appears whole or not at all. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include <stdio.h>

#include "base/memory.h"

struct output {
	FILE *file;	 /* write here without checking: output_commit() reports any failure */
	char *name;	 /* for messages */
	char *target;	 /* the path with its symbolic links followed */
	char *temporary; /* NULL for a device, a pipe or standard output, which are written directly
			  */
};

/* A @path of NULL or "-" is standard output. */
enum of_status output_open(const char *path, struct output **out, struct of_error *err);
/* Ends the writing, and reports any failure of it. The file is not yet in place. */
enum of_status output_close(struct output *output, struct of_error *err);
/* Closes the file if it is open, and puts it in place. Call it once. */
enum of_status output_commit(struct output *output, struct of_error *err);
/* Without a commit, discards what was written and leaves an existing file as it was. */
void output_free(struct output *output);
DEFINE_AUTO(output)

#endif
