/* The pages that traces touch in every module, and in all of them together. */
#ifndef JOBS_PRODUCT_PAGES_H
#define JOBS_PRODUCT_PAGES_H

#include "jobs/pages.h"
#include "jobs/product/files.h"
#include "jobs/product/traced.h"

struct product_pages_options {
	struct profile *profile; /* it must outlive the job */
	const char *tree;	 /* another build to count in, or NULL for the recorded one */
	const char *order_dir;	 /* for a prediction, or NULL */
	uint64_t page_size;
	const char *blocks_dir; /* or NULL */
};

struct counted_module {
	struct pages_job job;
	struct binary *binary;
};

struct product_pages_job {
	struct product_result result;

	struct product_files files;
	ARRAY(struct counted_module) jobs; /* by module */
	struct traced_modules traced;
	const char *subject; /* of the gate's message */
};

/* A module that fails is no error; see product_status(). */
enum of_status product_pages_job_run(struct product_pages_job *job,
				     const struct job_context *context,
				     const struct product_pages_options *options,
				     struct of_error *err);
/* As pages_check_floor(), for the sums. It fails too if a module could not be counted, or its
 * prediction may be too good. */
enum of_status product_pages_job_check(const struct product_pages_job *job, double max_ratio,
				       struct of_error *err);
void product_pages_job_deinit(struct product_pages_job *job);

#endif
