#include "jobs/report_module.h"

#include "analysis/block_pages.h"
#include "profile/module_pick.h"
#include "profile/unseen_code.h"

enum of_status report_module_open(struct report_module *module, const struct job_context *context,
				  const struct module_files *files,
				  const struct check_limits *limits, struct of_error *err)
{
	struct profile *profile = module->profile;
	TRY(unseen_code_add(&module->view, profile->warnings, err));
	struct order_files inputs = {files->order, .old_binary = files->old_binary,
				     .map = files->map, .open_binary = module->view.binary,
				     .blocks = files->blocks};
	TRY(limits ? check_job_run(&module->check, context, &inputs, limits, err)
		   : order_inputs_open(&module->check.inputs, context, &inputs, NULL, err));
	if (files->old_order)
		TRY(order_read(files->old_order, &module->old_order, err));
	if (!files->before)
		return OF_OK;
	TRY(open_other_binary(context, files->before, &module->before, err));
	struct module_choice choice = {module->before, .modules = module->view.module_is_chosen};
	TRY(module_profile_init(&module->before_view, profile, &choice, err));
	if (module->before_view.targets.count == 0)
		return FAIL(err, OF_E_INPUT,
			    "%s: has no function that ran in %s; give --before a build of that",
			    files->before, module->view.binary->path);
	return unseen_code_add(&module->before_view, NULL, err);
}

bool leaves_room_to_predict(const struct check_result *check)
{
	return !check || (check->verdict != CHECK_PASSED && check->verdict != CHECK_UNPROVEN &&
			  check->verdict != CHECK_NOTHING_MATCHES);
}

/* @request has the view and its layouts. Only with a prediction is @predicted filled in. */
static enum of_status count_blocks(const struct report_module *module,
				   const struct block_pages_request *request,
				   struct pages_result *linked, struct pages_result *predicted,
				   struct of_error *err)
{
	if (!request->list && !block_runs_exist(module->profile, request->view->module_is_chosen))
		return OF_OK;
	TRY(pages_count(request->view, request->linked, module->page_size, linked, err));
	if (request->ordered)
		TRY(pages_count(request->view, request->ordered, module->page_size, predicted,
				err));
	return block_pages_count(request, linked, predicted, err);
}

static enum of_status count_data(const struct report_module *module,
				 const struct module_profile *view,
				 const struct resolved_data *listed, struct pages_result *pages,
				 struct of_error *err)
{
	struct data_pages_request request = {module->profile, view->module_is_chosen, view->binary,
					     listed, module->page_size};
	return data_pages_count(&request, &pages->data, err);
}

static void show(struct html_module *shown, struct html_layout layout)
{
	shown->layouts[shown->layout_count++] = layout;
}

static enum of_status show_before(struct report_module *module, struct html_module *shown,
				  struct of_error *err)
{
	const struct module_profile *view = &module->before_view;
	TRY(layout_as_linked(&module->before_linked, module->before, err));
	show(shown,
	     (struct html_layout){view, &module->before_linked, false, &module->before_pages});
	TRY(count_data(module, view, NULL, &module->before_pages, err));
	struct block_pages_request blocks = {module->profile, view,
					     .linked = &module->before_linked};
	return count_blocks(module, &blocks, &module->before_pages, &(struct pages_result){0}, err);
}

static enum of_status show_binary(struct report_module *module, const struct job_context *context,
				  bool predicts, struct html_module *shown, struct of_error *err)
{
	const struct module_profile *view = &module->view;
	const struct order_inputs *inputs = &module->check.inputs;
	struct prediction *prediction = &module->prediction;
	TRY(layout_as_linked(&module->linked, view->binary, err));
	show(shown, (struct html_layout){view, &module->linked, false, &module->linked_pages});
	struct block_pages_request blocks = {module->profile, view, .linked = &module->linked};
	if (predicts)
		TRY(predict_link(prediction, view, inputs, context->warnings, err));
	if (predicts && prediction->flattery == FLATTERS_NONE) {
		show(shown, (struct html_layout){view, &prediction->layout, true,
						 &module->predicted_pages});
		blocks.ordered = &prediction->layout;
		blocks.order = &inputs->resolved;
		blocks.list = inputs->blocks;
	}
	TRY(count_data(module, view,
		       blocks.ordered && inputs->order ? &inputs->resolved.data : NULL,
		       &module->linked_pages, err));
	return count_blocks(module, &blocks, &module->linked_pages, &module->predicted_pages, err);
}

static enum of_status compare_orders(struct report_module *module, struct of_error *err)
{
	const struct order_inputs *inputs = &module->check.inputs;
	struct diff_options options = {inputs->old_binary, inputs->binary, module->page_size,
				       module->before};
	if (!options.other_link)
		TRY(modules_open_recorded(module->profile, module->view.module_is_chosen,
					  &options.other_link, err));
	return diff_compare(module->old_order, inputs->order, &options, &module->diff, err);
}

enum of_status report_module_show(struct report_module *module, const struct job_context *context,
				  bool predicts, struct html_module *shown, struct of_error *err)
{
	const struct order *order = module->check.inputs.order;
	shown->order_path = order ? order->path : NULL;
	if (module->before)
		TRY(show_before(module, shown, err));
	TRY(show_binary(module, context, predicts && !module->before, shown, err));
	if (!module->old_order)
		return OF_OK;
	shown->diff = &module->diff;
	return compare_orders(module, err);
}

void report_module_deinit(struct report_module *module)
{
	pages_result_deinit(&module->predicted_pages);
	pages_result_deinit(&module->before_pages);
	pages_result_deinit(&module->linked_pages);
	prediction_deinit(&module->prediction);
	layout_deinit(&module->before_linked);
	layout_deinit(&module->linked);
	diff_result_deinit(&module->diff);
	order_free(module->old_order);
	check_job_deinit(&module->check);
	module_profile_deinit(&module->before_view);
	binary_free(module->before);
	module_profile_deinit(&module->view);
	binary_free(module->own_binary);
}
