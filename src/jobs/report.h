/* All that the HTML report shows, gathered from the other jobs. */
#ifndef JOBS_REPORT_H
#define JOBS_REPORT_H

#include "analysis/flat_profile.h"
#include "jobs/check.h"
#include "jobs/coverage.h"
#include "jobs/notes.h"
#include "jobs/pages.h"
#include "report/html/contents.h"

struct report_options {
	const struct trace_request *traces;
	const char *order, *map, *before, *baseline; /* paths, or NULL */
	const char *old_order, *old_binary;	     /* the same, but only with `order` */
	text_array shipped; /* paths; with none, the coverage is of the binary */
	uint64_t page_size;
};

/* Each part borrows only from those above it. */
struct report_job {
	struct notes notes;
	struct coverage_job coverage;
	struct flat_costs costs;
	struct flat_profile flat;
	struct binary *before;
	struct module_profile view, before_view;
	struct check_job check;
	struct order *old_order;
	struct diff_result diff;
	struct layout linked, before_linked;
	struct prediction prediction;
	struct html_report page;
};

enum of_status report_job_run(struct report_job *job, const struct job_context *context,
			      const struct report_options *options, struct of_error *err);
void report_job_deinit(struct report_job *job);

#endif
