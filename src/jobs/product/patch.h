/* An order directory carried to another build. */
#ifndef JOBS_PRODUCT_PATCH_H
#define JOBS_PRODUCT_PATCH_H

#include "jobs/patch.h"
#include "jobs/product/files.h"

struct product_patch_job {
	struct product_result result;

	struct product_files files;
	ARRAY(struct patch_job) jobs; /* by module */
};

/* A module that fails is no error; see product_status(). */
enum of_status product_patch_job_run(struct product_patch_job *job,
				     const struct job_context *context,
				     const struct product_request *request,
				     const struct patch_options *each, struct of_error *err);
/* Writes every order or, if a module failed, none. @linker may be NULL. */
enum of_status product_patch_job_write(const struct product_patch_job *job, const char *directory,
				       const char *linker, struct of_error *err);
void product_patch_job_deinit(struct product_patch_job *job);

#endif
