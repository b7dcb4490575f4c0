/* What the HTML report shows of every module that ran. */
#ifndef JOBS_PRODUCT_REPORT_H
#define JOBS_PRODUCT_REPORT_H

#include "jobs/product/check.h"
#include "jobs/product/diff.h"
#include "jobs/product/traced.h"
#include "jobs/report_module.h"

struct product_report_options {
	struct profile *profile; /* it must outlive the job */
	text_array paths;	 /* the build to show; with none, the recorded files */
	bool skips_others;	 /* a module that those lack is a test, and is not missed */
	struct product_tree *before;
	const char *order_dir, *blocks_dir, *old_order_dir, *old_tree; /* or NULL */
	struct check_limits limits;
	uint64_t page_size;
};

struct product_report_job {
	struct product_files files;
	struct traced_modules traced;
	ARRAY(struct report_module) modules; /* by traced module; zeroed if it is skipped */
	struct product_check_job check;
	struct product_diff_job diff;
};

/* Adds the modules and the checks to @page. A module that cannot be shown is left out of it. */
enum of_status product_report_job_run(struct product_report_job *job,
				      const struct job_context *context,
				      const struct product_report_options *options,
				      struct html_report *page, struct of_error *err);
void product_report_job_deinit(struct product_report_job *job);

#endif
