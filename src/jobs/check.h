/* Whether a binary follows an order file. */
#ifndef JOBS_CHECK_H
#define JOBS_CHECK_H

#include "analysis/check/check.h"
#include "jobs/inputs.h"

struct check_job {
	struct order_inputs inputs;
	struct check_result result;
};

/* A check that fails is no error; see check_status_of(). Without an order, `result` stays zero. */
enum of_status check_job_run(struct check_job *job, const struct job_context *context,
			     const struct order_files *files, const struct check_limits *limits,
			     struct of_error *err);
void check_job_deinit(struct check_job *job);

#endif
