#include "jobs/pages.h"

#include "analysis/block_pages.h"
#include "order/ordering.h"
#include "profile/unseen_code.h"

enum of_status predict_link(struct prediction *prediction, const struct module_profile *view,
			    const struct order_inputs *inputs, const struct warnings *warnings,
			    struct of_error *err)
{
	SCOPED(ordering) struct ordering own = {0};
	if (!inputs->order)
		TRY(ordering_compute(view, NULL, &own, err));
	AUTO_FREE index_array running = {0};
	ARRAY_EACH (run, view->runs)
		ARRAY_EACH (call, run->calls)
			TRY(ARRAY_PUSH(running, call->id, err));
	return prediction_init(prediction, view->binary, inputs->map,
			       inputs->order ? &inputs->resolved.functions : &own.functions,
			       &running, warnings, err);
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
				       .modules = options->modules};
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
	blocks.order = &job->inputs.resolved.functions;
	blocks.list = job->inputs.blocks;
	return block_pages_count(&blocks, &job->linked, &job->predicted, err);
}

void pages_job_deinit(struct pages_job *job)
{
	pages_result_deinit(&job->predicted);
	pages_result_deinit(&job->linked);
	prediction_deinit(&job->prediction);
	order_inputs_deinit(&job->inputs);
	module_profile_deinit(&job->view);
}
