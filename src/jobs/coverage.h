/* Which functions ran, what has changed, and the gates on both. */
#ifndef JOBS_COVERAGE_H
#define JOBS_COVERAGE_H

#include "jobs/inputs.h"
#include "report/coverage/coverage.h"
#include "trace/filter_rules.h"

/* Any of these may be zero. */
struct coverage_wishes {
	const char *baseline, *order, *required; /* paths */
	double least_percent;
	bool reads_sources, fails_on_regression;
};

struct coverage_job {
	struct coverage_report result;
	struct profile profile;
	struct trace_request traces; /* may be narrowed to one binary before coverage_job_run() */

	struct coverage_wishes wishes;
	struct filter_options filter;
	struct filter_rules rules;
	struct coverage coverage;
	struct baseline *baseline;
	struct coverage_changes changes;
	struct order *order;
	struct order_fit fit;
	struct requirements requirements;
};

/* The first step. @also, which may be NULL, gets the events too. */
enum of_status coverage_job_read(struct coverage_job *job, const struct trace_request *traces,
				 struct event_sink *also, struct of_error *err);
enum of_status coverage_job_run(struct coverage_job *job, const struct job_context *context,
				const struct coverage_wishes *wishes, struct of_error *err);
/* Tells @failures of every gate that fails, so that one run shows all that is wrong. */
bool coverage_job_passes(const struct coverage_job *job, const struct warnings *failures);
void coverage_job_deinit(struct coverage_job *job);

#endif
