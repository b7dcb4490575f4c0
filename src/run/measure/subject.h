/* One of the two builds: how to start it, and what is measured. */
#ifndef RUN_MEASURE_SUBJECT_H
#define RUN_MEASURE_SUBJECT_H

#include "run/measure/measure.h"
#include "run/process.h"

struct subject {
	const char *build; /* as it was named */
	const char *file;  /* the program or library that is measured, or the tree */
	bool is_tree;
	const char *build_id;	  /* of that file or the tree's program; or NULL */
	text_array command;	  /* ends with NULL */
	const char *library_path; /* the command's LD_LIBRARY_PATH, or NULL to leave it */

	const struct interrupts *interrupts;
	const char *scratch_directory, *scratch_file;
	struct arena arena;
};

/* Fills in a zeroed @subject. */
enum of_status subject_init(struct subject *subject, const struct measure_request *request,
			    int build, const struct interrupts *interrupts, struct of_error *err);
void subject_deinit(struct subject *subject);

#endif
