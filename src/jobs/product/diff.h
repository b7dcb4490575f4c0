/* Two order directories compared. An order that only one has is compared with an empty one. */
#ifndef JOBS_PRODUCT_DIFF_H
#define JOBS_PRODUCT_DIFF_H

#include "jobs/diff.h"
#include "jobs/product/files.h"

#define NO_ORDER "/dev/null"

struct product_diff_job {
	struct product_result result;

	struct product_files files;
	ARRAY(struct diff_job) jobs; /* by module */
};

/* A module that fails is no error; see product_status(). */
enum of_status product_diff_job_run(struct product_diff_job *job, const struct job_context *context,
				    const struct diff_files *directories, uint64_t page_size,
				    double max_churn, struct of_error *err);
void product_diff_job_deinit(struct product_diff_job *job);

#endif
