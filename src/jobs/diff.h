/* Two order files compared. */
#ifndef JOBS_DIFF_H
#define JOBS_DIFF_H

#include "analysis/diff/diff.h"
#include "jobs/inputs.h"

struct diff_files {
	const char *old_order, *new_order;
	const char *old_binary, *new_binary; /* or NULL */
};

struct diff_job {
	struct diff_result result;

	struct order *old_order, *new_order;
	struct binary *old_binary, *new_binary;
};

enum of_status diff_job_run(struct diff_job *job, const struct job_context *context,
			    const struct diff_files *files, uint64_t page_size,
			    struct of_error *err);
void diff_job_deinit(struct diff_job *job);

#endif
