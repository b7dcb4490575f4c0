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

/* Where the modules' block lists and link maps are. Each may be NULL. */
struct check_directories {
	const char *blocks, *maps;
};

/* A module that fails is no error; see product_status(). */
enum of_status product_check_job_run(struct product_check_job *job,
				     const struct job_context *context,
				     const struct product_request *request,
				     const struct check_limits *limits,
				     struct check_directories directories, struct of_error *err);
void product_check_job_deinit(struct product_check_job *job);

#endif
