/* All that the HTML report shows, gathered from the other jobs. */
#ifndef JOBS_REPORT_H
#define JOBS_REPORT_H

#include "jobs/coverage.h"
#include "jobs/notes.h"
#include "jobs/product/report.h"

struct report_options {
	const struct trace_request *traces;
	/* With `order_dir` or `tree`, all of these are directories. */
	struct module_files files;
	const char *tree, *order_dir, *baseline, *measurement; /* paths, or NULL */
	text_array shipped;				       /* paths */
	enum coverage_unit unit;
	struct check_limits limits;
	uint64_t page_size;
};

/* Each part borrows only from those above it. */
struct report_job {
	struct notes notes;
	struct saved_measurement measurement;
	struct product_files before;
	struct coverage_job coverage;
	struct flat_costs costs;
	struct flat_profile flat;

	/* For one binary: */
	struct report_module module;
	struct product_result checks;
	/* For several: */
	struct product_report_job product;

	struct html_report page;
};

enum of_status report_job_run(struct report_job *job, const struct job_context *context,
			      const struct report_options *options, struct of_error *err);
void report_job_deinit(struct report_job *job);

#endif
