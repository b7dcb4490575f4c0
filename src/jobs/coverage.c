#include "jobs/coverage.h"

#include <inttypes.h>

enum {
	FAILURES_NAMED = 20
};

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

enum of_status coverage_job_run(struct coverage_job *job, const struct job_context *context,
				const struct coverage_wishes *wishes, struct of_error *err)
{
	job->wishes = *wishes;
	job->result =
		(struct coverage_report){.coverage = &job->coverage, .warnings = context->warnings};
	struct coverage_options counting = {.filter = &job->rules,
					    .reads_sources = wishes->reads_sources,
					    .needs_every_module = wishes->least_percent > 0 ||
								  wishes->fails_on_regression};
	job_announce(context, "counting functions");
	TRY(coverage_make(&job->coverage, &job->profile, &job->traces, &counting, err));
	if (wishes->baseline) {
		struct comparison_options comparison = {
			.filter = &job->rules,
			.has_all_modules = !job->traces.binary && !job->traces.search.pattern,
			.warnings = context->warnings};
		TRY(baseline_read(wishes->baseline, &job->baseline, err));
		TRY(coverage_changes_find(&job->changes, &job->coverage, job->baseline, &comparison,
					  err));
		job->result.changes = &job->changes;
	}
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
	return OF_OK;
}

static bool reaches_threshold(const struct coverage_totals *totals, double least_percent,
			      const struct warnings *failures)
{
	if (coverage_percent(totals->covered, totals->functions) >= least_percent)
		return true;
	warnings_add(failures,
		     "%" PRIu64 " of %" PRIu64
		     " functions ran (%.1f%%), which is below --fail-under %g",
		     totals->covered, totals->functions,
		     coverage_percent_shown(totals->covered, totals->functions), least_percent);
	return false;
}

static bool meets_requirements(const struct requirements *requirements,
			       const struct warnings *failures)
{
	size_t named = 0;
	ARRAY_EACH (requirement, requirements->list)
		if (requirement->outcome != REQUIRED_RAN && named++ < FAILURES_NAMED)
			warnings_add(failures, "%s:%" PRIu64 ": %s %s", requirements->path,
				     requirement->line, requirement->name,
				     requirement->outcome == REQUIRED_NEVER_RAN
					     ? "is required, and did not run"
					     : "is required, but the binary has no such function; "
					       "it may "
					       "have been inlined or renamed");
	if (named > FAILURES_NAMED)
		warnings_add(failures, "%s: and %zu more; --format json lists them all",
			     requirements->path, named - FAILURES_NAMED);
	return requirements->unmet == 0;
}

static bool has_no_regression(const struct coverage_changes *changes,
			      const struct warnings *failures)
{
	const coverage_function_list *lost = &changes->lists[CHANGE_NO_LONGER_COVERED];
	if (lost->count)
		warnings_add(failures, "%s: no longer covered: %zu function%s, such as %s",
			     changes->baseline->path, lost->count, plural(lost->count),
			     lost->items[0]->function->name);
	return lost->count == 0;
}

bool coverage_job_passes(const struct coverage_job *job, const struct warnings *failures)
{
	bool passes = reaches_threshold(&job->coverage.totals, job->wishes.least_percent, failures);
	if (job->result.requirements)
		passes &= meets_requirements(&job->requirements, failures);
	if (job->result.changes && job->wishes.fails_on_regression)
		passes &= has_no_regression(&job->changes, failures);
	return passes;
}

void coverage_job_deinit(struct coverage_job *job)
{
	requirements_deinit(&job->requirements);
	order_fit_deinit(&job->fit);
	order_free(job->order);
	coverage_changes_deinit(&job->changes);
	baseline_free(job->baseline);
	coverage_deinit(&job->coverage);
	profile_deinit(&job->profile);
	filter_rules_deinit(&job->rules);
}
