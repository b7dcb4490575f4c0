#include "jobs/report_module.h"

#include "profile/module_pick.h"
#include "profile/unseen_code.h"

enum of_status report_module_open(struct report_module *module, const struct job_context *context,
				  struct profile *profile, const struct module_files *files,
				  struct of_error *err)
{
	TRY(unseen_code_add(&module->view, profile->warnings, err));
	struct order_files inputs = {files->order, NULL, files->old_binary, files->map,
				     .open_binary = module->view.binary};
	TRY(order_inputs_open(&module->inputs, context, &inputs, NULL, err));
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

static void show(struct html_module *shown, struct html_layout layout)
{
	shown->layouts[shown->layout_count++] = layout;
}

enum of_status report_module_lay_out(struct report_module *module,
				     const struct job_context *context, bool predicts,
				     struct html_module *shown, struct of_error *err)
{
	shown->order_path = module->inputs.order ? module->inputs.order->path : NULL;
	if (module->before) {
		TRY(layout_as_linked(&module->before_linked, module->before, err));
		show(shown,
		     (struct html_layout){&module->before_view, &module->before_linked, false});
	}
	TRY(layout_as_linked(&module->linked, module->view.binary, err));
	show(shown, (struct html_layout){&module->view, &module->linked, false});
	if (module->before || !predicts)
		return OF_OK;
	TRY(predict_link(&module->prediction, &module->view, &module->inputs, context->warnings,
			 err));
	if (!module->prediction.is_too_good)
		show(shown, (struct html_layout){&module->view, &module->prediction.layout, true});
	return OF_OK;
}

enum of_status report_module_compare(struct report_module *module, struct profile *profile,
				     uint64_t page_size, struct html_module *shown,
				     struct of_error *err)
{
	if (!module->old_order)
		return OF_OK;
	const struct order_inputs *inputs = &module->inputs;
	struct diff_options options = {inputs->old_binary, inputs->binary, page_size,
				       module->before};
	if (!options.other_link)
		TRY(modules_open_recorded(profile, module->view.module_is_chosen,
					  &options.other_link, err));
	shown->diff = &module->diff;
	return diff_compare(module->old_order, inputs->order, &options, &module->diff, err);
}

void report_module_deinit(struct report_module *module)
{
	prediction_deinit(&module->prediction);
	layout_deinit(&module->before_linked);
	layout_deinit(&module->linked);
	diff_result_deinit(&module->diff);
	order_free(module->old_order);
	order_inputs_deinit(&module->inputs);
	module_profile_deinit(&module->before_view);
	binary_free(module->before);
	module_profile_deinit(&module->view);
	binary_free(module->own_binary);
}
