/* Whether every binary of a product follows its order. */
#ifndef JOBS_PRODUCT_CHECK_H
#define JOBS_PRODUCT_CHECK_H

#include "jobs/check.h"
#include "jobs/product/files.h"

struct product_check_job {
	struct product_result result;

	struct product_files files;
	ARRAY(struct check_job) jobs; /* by module */
};

/* A module that fails is no error; see product_status(). */
enum of_status product_check_job_run(struct product_check_job *job,
				     const struct job_context *context,
				     const struct product_request *request,
				     const struct check_limits *limits,
				     const char *blocks_directory, struct of_error *err);
void product_check_job_deinit(struct product_check_job *job);

#endif
