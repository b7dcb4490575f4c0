#include "jobs/report.h"
#include "profile/unseen_code.h"

static enum of_status check_the_order(struct report_job *job, const struct job_context *context,
				      const struct report_options *options, struct of_error *err)
{
	struct order_files files = {options->order, NULL, options->old_binary, options->map,
				    job->view.binary};
	struct check_limits limits = CHECK_DEFAULT_LIMITS;
	TRY(check_job_run(&job->check, context, &files, &limits, err));
	const struct order_inputs *inputs = &job->check.inputs;
	if (options->order) {
		job->page.order_path = inputs->order->path;
		job->page.check = &job->check.result;
	}
	if (!options->old_order)
		return OF_OK;
	TRY(order_read(options->old_order, &job->old_order, err));
	struct diff_options comparing = {inputs->old_binary, inputs->binary, options->page_size,
					 NULL};
	job->page.diff = &job->diff;
	return diff_compare(job->old_order, inputs->order, &comparing, &job->diff, err);
}

static void show_layout(struct report_job *job, struct html_layout layout)
{
	job->page.layouts[job->page.layout_count++] = layout;
}

static enum of_status show_before(struct report_job *job, struct of_error *err)
{
	struct module_choice choice = {job->before, .modules = job->view.module_is_chosen};
	TRY(module_profile_init(&job->before_view, &job->coverage.profile, &choice, err));
	TRY(unseen_code_add(&job->before_view, NULL, err));
	show_layout(job, (struct html_layout){&job->before_view, &job->before_linked, false});
	return layout_as_linked(&job->before_linked, job->before, err);
}

static enum of_status show_layouts(struct report_job *job, struct of_error *err)
{
	if (job->before)
		TRY(show_before(job, err));
	TRY(layout_as_linked(&job->linked, job->view.binary, err));
	show_layout(job, (struct html_layout){&job->view, &job->linked, false});
	const struct check_result *check = job->page.check;
	bool has_nothing_to_predict = check && (check->verdict == CHECK_PASSED ||
						check->verdict == CHECK_NOTHING_MATCHES);
	if (job->before || has_nothing_to_predict)
		return OF_OK;
	show_layout(job, (struct html_layout){&job->view, &job->prediction.layout, true});
	return predict_link(&job->prediction, &job->view, &job->check.inputs, &job->notes.warnings,
			    err);
}

/* Traces that give no profile still give the rest. */
static enum of_status make_profile(struct report_job *job, struct of_error *err)
{
	const struct warnings *warnings = &job->notes.warnings;
	struct of_error cause;
	if (!job->costs.runs.used)
		return OF_OK;
	if (run_tally_check(&job->costs.runs, NEED_COSTS, warnings, &cause) != OF_OK) {
		warnings_add(warnings, "the report has no profile: %s", cause.message);
		return OF_OK;
	}
	TRY(flat_profile_init(&job->flat, &job->costs, &job->coverage.profile.catalog,
			      job->view.module_is_chosen, false, err));
	job->page.profile = job->flat.rows.count ? &job->flat : NULL;
	return OF_OK;
}

/* Of the shipped files, the one in which the most functions ran; or NULL. */
static const struct coverage_module *busiest_module(const struct coverage *coverage)
{
	const struct coverage_module *busiest = NULL;
	uint64_t most = 0;
	ARRAY_EACH (module, coverage->modules) {
		uint64_t ran = module->totals.covered - module->totals.only_in_tests;
		if (module->recorded && ran > most) {
			busiest = module;
			most = ran;
		}
	}
	return busiest;
}

/* The layout is of one binary. The coverage is of that one too, unless it is of the shipped files.
 */
static enum of_status pick_and_cover(struct report_job *job, const struct job_context *context,
				     const struct report_options *options, struct of_error *err)
{
	struct coverage_job *coverage = &job->coverage;
	const char *baseline = options->baseline;
	struct coverage_wishes wishes = {.shipped = options->shipped,
					 .baselines = {&baseline, baseline != NULL, 1},
					 .reads_sources = true};
	struct module_choice choice = {.needs_file = true};
	if (!options->shipped.count) {
		TRY(module_profile_init(&job->view, &coverage->profile, &choice, err));
		coverage->traces.binary = job->view.binary;
		return coverage_job_run(coverage, context, &wishes, err);
	}
	TRY(coverage_job_run(coverage, context, &wishes, err));
	const struct coverage_module *busiest = busiest_module(&coverage->coverage);
	if (busiest && !options->traces->binary && !options->traces->search.pattern)
		choice = (struct module_choice){.binary = busiest->module.binary,
						.modules = busiest->recorded};
	return module_profile_init(&job->view, &coverage->profile, &choice, err);
}

enum of_status report_job_run(struct report_job *job, const struct job_context *context,
			      const struct report_options *options, struct of_error *err)
{
	notes_init(&job->notes, context->warnings);
	struct job_context noting = *context;
	struct trace_request traces = *options->traces;
	noting.warnings = traces.warnings = &job->notes.warnings;
	job->page =
		(struct html_report){.page_size = options->page_size, .notes = &job->notes.list};
	struct coverage_job *coverage = &job->coverage;
	flat_costs_init(&job->costs);
	TRY(coverage_job_read(coverage, &traces, &job->costs.sink, err));
	TRY(pick_and_cover(job, &noting, options, err));
	TRY(unseen_code_add(&job->view, coverage->profile.warnings, err));

	job_announce(context, "laying out pages");
	TRY(check_the_order(job, &noting, options, err));
	TRY(open_other_binary(context, options->before, &job->before, err));
	TRY(show_layouts(job, err));
	job->page.coverage = coverage->result.coverage;
	job->page.changes = coverage->result.changes;
	TRY(make_profile(job, err));
	return job->notes.lost_one ? FAIL_NO_MEMORY(err) : OF_OK;
}

void report_job_deinit(struct report_job *job)
{
	prediction_deinit(&job->prediction);
	layout_deinit(&job->before_linked);
	layout_deinit(&job->linked);
	diff_result_deinit(&job->diff);
	order_free(job->old_order);
	check_job_deinit(&job->check);
	module_profile_deinit(&job->before_view);
	module_profile_deinit(&job->view);
	binary_free(job->before);
	flat_profile_deinit(&job->flat);
	flat_costs_deinit(&job->costs);
	coverage_job_deinit(&job->coverage);
	notes_deinit(&job->notes);
}
