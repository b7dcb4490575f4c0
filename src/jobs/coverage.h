/* Which functions ran, what has changed, and the gates on both. */
#ifndef JOBS_COVERAGE_H
#define JOBS_COVERAGE_H

#include "jobs/inputs.h"
#include "report/coverage/coverage.h"
#include "trace/filter_rules.h"

/* Any of these may be zero. */
struct coverage_wishes {
	enum coverage_unit unit;
	text_array shipped, baselines;	      /* paths */
	const char *order, *required, *flaky; /* paths */
	struct path_remaps remaps;
	bool reads_sources;
	struct coverage_limits limits;
};

struct coverage_job {
	struct coverage_report result;
	struct profile profile;
	struct trace_request traces; /* may be narrowed to one binary before coverage_job_run() */

	struct filter_options filter;
	struct filter_rules rules;
	struct coverage coverage;
	baseline_array baselines;
	struct coverage_changes changes;
	struct order *order;
	struct order_fit fit;
	struct requirements requirements;
	struct coverage_verdict verdict;
};

/* The first step. @also, which may be NULL, gets the events too. */
enum of_status coverage_job_read(struct coverage_job *job, const struct trace_request *traces,
				 struct event_sink *also, struct of_error *err);
/* A gate that fails is no failure of this call, but is in job->verdict. */
enum of_status coverage_job_run(struct coverage_job *job, const struct job_context *context,
				const struct coverage_wishes *wishes, struct of_error *err);
void coverage_job_deinit(struct coverage_job *job);

#endif
