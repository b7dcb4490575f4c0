#include "jobs/product/pages.h"

#include <stdlib.h>

#include "order/order_dir.h"

static enum of_status count_module(struct product_pages_job *job, size_t index,
				   const struct product_pages_options *options,
				   struct of_error *err)
{
	const struct traced_module *traced = &job->traced.list.items[index];
	struct product_module *module = &job->result.modules.items[index];
	struct counted_module *counted = &job->jobs.items[index];
	const struct job_context *context = &job->files.context;
	const char *path;
	TRY(product_tree_find_module(&job->files.new, traced->module, &path, err));
	if (options->tree && !path)
		return FAIL(err, OF_E_INPUT,
			    "%s: %s has no build of it; leave it out with --module if it is not "
			    "shipped",
			    traced->module->path, options->tree);
	TRY(open_other_binary(context, path, &counted->binary, err));
	if (options->order_dir)
		TRY(order_dir_find(options->order_dir, path ? path : traced->module->path,
				   &job->result.arena, &module->order, err));
	struct pages_options each = {options->profile, traced->chosen, counted->binary,
				     module->order, .page_size = options->page_size};
	if (module->order && options->blocks_dir)
		TRY(block_list_find(options->blocks_dir, options->order_dir, module->order,
				    &job->result.arena, &each.blocks, err));
	job_announce(context, module->name);
	TRY(pages_job_run(&counted->job, context, &each, err));
	const struct module_profile *view = &counted->job.view;
	module->binary = view->binary->path;
	if (view->targets.count == 0 && view->unmatched)
		return FAIL(err, OF_E_INPUT,
			    "%s: has no function that ran in %s; name a build of what was traced",
			    module->binary, traced->module->path);
	module->linked = &counted->job.linked;
	module->predicted = module->order ? &counted->job.predicted : NULL;
	return OF_OK;
}

/* Their pages cannot be counted, and a sum without them would look better than it is. */
static enum of_status add_nameless(struct product_pages_job *job, struct of_error *err)
{
	ARRAY_EACH (path, job->traced.nameless) {
		struct product_module module = {*path, .status = OF_E_NO_SYMBOLS};
		TRY(arena_format(
			&job->result.arena, &module.problem, err,
			"%s: the traces have only addresses in it; give its debug file with "
			"--debug-file, or leave it out with --module",
			*path));
		TRY(ARRAY_PUSH(job->result.modules, module, err));
	}
	return OF_OK;
}

enum of_status product_pages_job_run(struct product_pages_job *job,
				     const struct job_context *context,
				     const struct product_pages_options *options,
				     struct of_error *err)
{
	struct product_result *result = &job->result;
	product_files_init(&job->files, context);
	job->subject = options->order_dir ? options->order_dir
		       : options->tree	  ? options->tree
					  : "the recorded modules";
	if (options->order_dir)
		TRY(order_dir_require(options->order_dir, err));
	TRY(product_files_read(&job->files, &job->files.new, &options->tree, 1, NULL, err));
	TRY(traced_modules_find(&job->traced, options->profile, NULL, err));
	TRY(ARRAY_EXTEND(job->jobs, job->traced.list.count, err));
	TRY(ARRAY_EXTEND(result->modules, job->jobs.count, err));
	for (size_t i = 0; i < job->jobs.count; i++) {
		struct product_module *module = &result->modules.items[i];
		module->name = job->traced.list.items[i].names.items[0];
		struct of_error cause;
		TRY(product_note(result, module, count_module(job, i, options, &cause), &cause,
				 err));
	}
	TRY(add_nameless(job, err));
	result->has_prediction = options->order_dir != NULL;
	TRY(product_sum_pages(result, err));
	return result->linked.runs.count ? OF_OK : product_status(result, err);
}

enum of_status product_pages_job_check(const struct product_pages_job *job, double max_ratio,
				       struct of_error *err)
{
	TRY(product_status(&job->result, err));
	TRY(pages_check_floor(&job->result.predicted, max_ratio, job->subject, err));
	ARRAY_EACH (counted, job->jobs)
		if (job->result.has_prediction)
			TRY(pages_job_check_prediction(&counted->job, err));
	return OF_OK;
}

void product_pages_job_deinit(struct product_pages_job *job)
{
	ARRAY_EACH (counted, job->jobs) {
		pages_job_deinit(&counted->job);
		binary_free(counted->binary);
	}
	free(job->jobs.items);
	product_result_deinit(&job->result);
	traced_modules_deinit(&job->traced);
	product_files_deinit(&job->files);
}
