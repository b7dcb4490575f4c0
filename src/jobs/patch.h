/* An order file carried to another build. */
#ifndef JOBS_PATCH_H
#define JOBS_PATCH_H

#include <stdio.h>

#include "analysis/patch.h"
#include "jobs/inputs.h"

struct patch_options {
	struct order_files files;
	enum clones clones;
	double max_missing, max_missing_bytes; /* in percent */
};

struct patch_job {
	struct patch_summary summary;

	struct patch_options options;
	struct order_inputs inputs;
	const struct warnings *warnings;
};

enum of_status patch_job_run(struct patch_job *job, const struct job_context *context,
			     const struct patch_options *options, struct of_error *err);
/* Warns of what the result leaves out. It is a step of its own so that a summary can come first. */
void patch_job_warn(const struct patch_job *job);
/* Fails with OF_E_CHECK if too much is missing. */
enum of_status patch_job_status(const struct patch_job *job, struct of_error *err);
/* Fails so too, and then writes nothing. @linker and @map_path may be NULL. */
enum of_status patch_job_write(const struct patch_job *job, const char *linker,
			       const char *map_path, FILE *file, struct of_error *err);
void patch_job_deinit(struct patch_job *job);

#endif
