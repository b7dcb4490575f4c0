/* Traces to an order directory. */
#ifndef JOBS_PRODUCT_GENERATE_H
#define JOBS_PRODUCT_GENERATE_H

#include "jobs/generate.h"
#include "jobs/product/files.h"
#include "jobs/product/orders.h"
#include "jobs/product/traced.h"

struct product_generate_options {
	struct generate_options each; /* its old binary is a tree */
	const char *tree;	      /* another build, to write the orders for; or NULL */
	const char *linker;	      /* or NULL */
	const char *directory;
	const char *blocks_directory; /* or NULL */
};

struct generated_module {
	const struct traced_module *traced;
	struct generate_job job;
	bool has_order; /* otherwise a warning has said why not */
	struct binary *binary;
};

struct product_generate_job {
	ARRAY(struct generated_module) modules;

	struct generate_source source;
	struct traced_modules traced;
	struct product_files files;
	struct new_orders orders;
};

/* Writes the order of every module or, on a failure, of none. */
enum of_status product_generate_job_run(struct product_generate_job *job,
					const struct job_context *context,
					const struct product_generate_options *options,
					struct of_error *err);
void product_generate_job_deinit(struct product_generate_job *job);

#endif
