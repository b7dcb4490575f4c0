/* One of the two builds: how to start it, and which file is the one measured. */
#ifndef RUN_MEASURE_SUBJECT_H
#define RUN_MEASURE_SUBJECT_H

#include "run/measure/measure.h"
#include "run/process.h"

struct subject {
	const char *file;
	text_array command;  /* ends with NULL */
	const char *setting; /* for the command's environment, or NULL */

	const char *scratch_directory, *scratch_file;
	struct arena arena;
};

/* Fills in a zeroed @subject. */
enum of_status subject_init(struct subject *subject, const struct measure_request *request,
			    int build, struct of_error *err);
void subject_deinit(struct subject *subject);

#endif
