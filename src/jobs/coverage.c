#include "jobs/coverage.h"

#include <stdlib.h>

#include "analysis/coverage/flaky.h"
#include "analysis/coverage/successors.h"

enum of_status coverage_job_read(struct coverage_job *job, const struct trace_request *traces,
				 struct event_sink *also, struct of_error *err)
{
	job->traces = *traces;
	if (traces->filter)
		job->filter = *traces->filter;
	/* To drop a function's events would make it look as if it had not run. */
	job->filter.threads_only = true;
	job->traces.filter = &job->filter;
	TRY(filter_rules_init(&job->rules, &job->filter, err));
	return profile_read(&job->profile, &job->traces, also, err);
}

static bool picks_modules(const struct coverage_job *job, const struct coverage_wishes *wishes)
{
	return !wishes->shipped.count && (job->traces.binary || job->traces.search.pattern);
}

static enum of_status count(struct coverage_job *job, const struct coverage_wishes *wishes,
			    struct of_error *err)
{
	struct coverage_options options = {.unit = wishes->unit,
					   .shipped = wishes->shipped,
					   .filter = &job->rules,
					   .remaps = wishes->remaps,
					   .reads_sources = wishes->reads_sources,
					   .needs_every_module = wishes->limits.least_percent > 0 ||
								 wishes->limits.limits_regressions};
	TRY(coverage_open(&job->coverage, &job->profile, &job->traces, &options, err));
	ARRAY_EACH (path, wishes->baselines) {
		TRY(ARRAY_PUSH(job->baselines, NULL, err));
		struct baseline **baseline = &job->baselines.items[job->baselines.count - 1];
		TRY(baseline_read(*path, baseline, err));
		if (!wishes->shipped.count && !picks_modules(job, wishes))
			TRY(coverage_add_unloaded(&job->coverage, *baseline, err));
	}
	TRY(coverage_count(&job->coverage, err));
	if (job->traces.binary && !wishes->shipped.count && !coverage_shows_a_run(&job->coverage))
		return FAIL(err, OF_E_INPUT,
			    "%s: %s shows no function of this binary running; name a build of what "
			    "was traced, say with --module which module this one stands for, or "
			    "count it at 0%% with --shipped",
			    job->traces.binary->path, job->profile.source);
	return OF_OK;
}

static enum of_status compare(struct coverage_job *job, const struct coverage_wishes *wishes,
			      struct of_error *err)
{
	TRY(coverage_changes_find(&job->changes, &job->coverage, &job->baselines,
				  !picks_modules(job, wishes), err));
	job->result.changes = &job->changes;
	return wishes->flaky ? flaky_list_apply(wishes->flaky, &job->coverage, &job->changes, err)
			     : OF_OK;
}

enum of_status coverage_job_run(struct coverage_job *job, const struct job_context *context,
				const struct coverage_wishes *wishes, struct of_error *err)
{
	job->result = (struct coverage_report){.coverage = &job->coverage,
					       .verdict = &job->verdict,
					       .warnings = context->warnings};
	job_announce(context, "counting functions");
	TRY(count(job, wishes, err));
	if (wishes->baselines.count)
		TRY(compare(job, wishes, err));
	if (wishes->order) {
		TRY(order_read(wishes->order, &job->order, err));
		TRY(order_fit_find(&job->fit, &job->coverage, job->order, err));
		job->result.order_fit = &job->fit;
	}
	if (wishes->required) {
		TRY(requirements_read(&job->requirements, wishes->required, err));
		TRY(requirements_check(&job->requirements, &job->coverage, err));
		job->result.requirements = &job->requirements;
	}
	return coverage_judge(&job->verdict, &wishes->limits, &job->coverage, job->result.changes,
			      job->result.requirements, err);
}

void coverage_job_deinit(struct coverage_job *job)
{
	coverage_verdict_deinit(&job->verdict);
	requirements_deinit(&job->requirements);
	order_fit_deinit(&job->fit);
	order_free(job->order);
	coverage_changes_deinit(&job->changes);
	ARRAY_EACH (baseline, job->baselines)
		baseline_free(*baseline);
	free(job->baselines.items);
	coverage_deinit(&job->coverage);
	profile_deinit(&job->profile);
	filter_rules_deinit(&job->rules);
}
