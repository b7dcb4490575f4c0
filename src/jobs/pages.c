#include "jobs/pages.h"

#include "analysis/block_pages.h"
#include "analysis/check/check.h"
#include "order/ordering.h"
#include "profile/unseen_code.h"

static enum of_status list_running(const struct module_profile *view, index_array *running,
				   struct of_error *err)
{
	ARRAY_EACH (run, view->runs)
		ARRAY_EACH (call, run->calls)
			TRY(ARRAY_PUSH(*running, call->id, err));
	return OF_OK;
}

/*
 * A binary that was linked with this very order needs no prediction. The check alone cannot show
 * that, as it also passes a binary whose order went on where this one ends.
 */
static enum of_status keep_real_link(struct prediction *prediction,
				     const struct order_inputs *inputs, struct of_error *err)
{
	struct check_options options = {
		.limits = {.max_missing = 100, .max_missing_bytes = DECAY_NO_LIMIT},
		.map = inputs->map};
	SCOPED(check_result) struct check_result check = {0};
	TRY(check_order(&inputs->resolved, &options, &check, err));
	if (check.verdict != CHECK_PASSED && check.verdict != CHECK_DATA_FAILS)
		return OF_OK;
	prediction->flattery = FLATTERS_NONE;
	prediction->assumes_function_sections = false;
	layout_deinit(&prediction->layout);
	prediction->layout = (struct layout){0};
	return layout_as_linked(&prediction->layout, inputs->binary, err);
}

enum of_status predict_link(struct prediction *prediction, const struct module_profile *view,
			    const struct order_inputs *inputs, const struct warnings *warnings,
			    struct of_error *err)
{
	SCOPED(ordering) struct ordering own = {0};
	if (!inputs->order)
		TRY(ordering_compute(view, NULL, &own, err));
	AUTO_FREE index_array running = {0};
	TRY(list_running(view, &running, err));
	TRY(prediction_init(prediction, view->binary, inputs->map,
			    inputs->order ? &inputs->resolved.functions : &own.functions, &running,
			    warnings, err));
	if (prediction->flattery == FLATTERS_A_FEW && inputs->order)
		TRY(keep_real_link(prediction, inputs, err));
	if (prediction->flattery != FLATTERS_NONE)
		warnings_add(
			warnings,
			"%s: seems to be ordered already, so a real link with this order would "
			"touch more pages than a prediction says; predict for a build that was "
			"linked with no order",
			view->binary->path);
	return OF_OK;
}

static enum of_status check_names(const struct resolved_order *resolved,
				  const struct warnings *warnings, struct of_error *err)
{
	if (resolved->functions.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: names no function of %s; make an order file for it with "
			    "`orderfile generate`",
			    resolved->order->path, resolved->binary->path);
	if (resolved->missing)
		warnings_add(warnings, "%s: %s lacks %zu of its %zu names", resolved->order->path,
			     resolved->binary->path, resolved->missing, resolved->entries.count);
	return OF_OK;
}

static enum of_status count_data(struct pages_job *job, const struct pages_options *options,
				 struct of_error *err)
{
	struct data_pages_request request = {
		options->profile, job->view.module_is_chosen, job->view.binary,
		options->order ? &job->inputs.resolved.data : NULL, options->page_size};
	return data_pages_count(&request, &job->linked.data, err);
}

enum of_status pages_job_run(struct pages_job *job, const struct job_context *context,
			     const struct pages_options *options, struct of_error *err)
{
	struct module_profile *view = &job->view;
	struct module_choice choice = {options->binary, .needs_file = true,
				       .allows_a_few_namesakes = true, .modules = options->modules};
	TRY(module_profile_init(view, options->profile, &choice, err));
	TRY(unseen_code_add(view, options->profile->warnings, err));
	SCOPED(layout) struct layout layout = {0};
	TRY(layout_as_linked(&layout, view->binary, err));
	TRY(pages_count(view, &layout, options->page_size, &job->linked, err));
	struct block_pages_request blocks = {options->profile, view, .linked = &layout};
	if (!options->order) {
		TRY(count_data(job, options, err));
		return block_pages_count(&blocks, &job->linked, &job->predicted, err);
	}
	struct order_files files = {options->order, .map = options->map,
				    .open_binary = view->binary, .blocks = options->blocks};
	TRY(order_inputs_open(&job->inputs, context, &files, NULL, err));
	TRY(check_names(&job->inputs.resolved, context->warnings, err));
	TRY(count_data(job, options, err));
	TRY(predict_link(&job->prediction, view, &job->inputs, context->warnings, err));
	TRY(pages_count(view, &job->prediction.layout, options->page_size, &job->predicted, err));
	blocks.ordered = &job->prediction.layout;
	blocks.order = &job->inputs.resolved;
	blocks.list = job->inputs.blocks;
	return block_pages_count(&blocks, &job->linked, &job->predicted, err);
}

static enum of_status check_unordered(const struct module_profile *view, struct of_error *err)
{
	SCOPED(sections) struct sections sections = {0};
	TRY(sections_init(&sections, view->binary, NULL, err));
	AUTO_FREE index_array running = {0};
	TRY(list_running(view, &running, err));
	enum flattery flattery;
	TRY(earlier_order_flatters(&sections, &running, &(index_array){0}, &flattery, err));
	if (flattery != FLATTERS_MANY)
		return OF_OK;
	return FAIL(
		err, OF_E_INPUT,
		"%s: has no order and yet seems to be ordered, so --max-over-floor cannot pass on "
		"a prediction; add its order, or drop --order-dir to judge the build as it is",
		view->binary->path);
}

enum of_status pages_job_check_prediction(const struct pages_job *job, struct of_error *err)
{
	if (!job->inputs.order)
		return check_unordered(&job->view, err);
	if (job->prediction.flattery == FLATTERS_NONE)
		return OF_OK;
	return FAIL(
		err, OF_E_INPUT,
		"%s: seems to be ordered by another order than %s, so --max-over-floor cannot "
		"pass on a prediction; link with this order, and give that build with -b and no "
		"order",
		job->view.binary->path, job->inputs.order->path);
}

void pages_job_deinit(struct pages_job *job)
{
	pages_result_deinit(&job->predicted);
	pages_result_deinit(&job->linked);
	prediction_deinit(&job->prediction);
	order_inputs_deinit(&job->inputs);
	module_profile_deinit(&job->view);
}
