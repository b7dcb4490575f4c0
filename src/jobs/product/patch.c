#include "jobs/product/patch.h"

#include <stdlib.h>

#include "jobs/product/orders.h"

static enum of_status patch_module(struct patch_job *job, const struct product_files *files,
				   struct product_module *module, struct patch_options options,
				   struct of_error *err)
{
	options.files = (struct order_files){.order = module->order};
	TRY(product_tree_find_ordered(&files->new, module->name, &options.files.binary, err));
	TRY(product_tree_find_ordered(&files->old, module->name, &options.files.old_binary, err));
	job_announce(&files->context, module->name);
	TRY(patch_job_run(job, &files->context, &options, err));
	module->patch = &job->summary;
	patch_job_warn(job);
	return patch_job_status(job, err);
}

enum of_status product_patch_job_run(struct product_patch_job *job,
				     const struct job_context *context,
				     const struct product_request *request,
				     const struct patch_options *each, struct of_error *err)
{
	product_files_init(&job->files, context);
	TRY(product_files_pair(&job->files, request, &job->result, err));
	TRY(ARRAY_EXTEND(job->jobs, job->result.modules.count, err));
	for (size_t i = 0; i < job->jobs.count; i++) {
		struct product_module *module = &job->result.modules.items[i];
		if (!module->binary)
			continue;
		struct of_error cause;
		enum of_status status =
			patch_module(&job->jobs.items[i], &job->files, module, *each, &cause);
		TRY(product_note(&job->result, module, status, &cause, err));
	}
	return OF_OK;
}

enum of_status product_patch_job_write(const struct product_patch_job *job, const char *directory,
				       const char *linker, struct of_error *err)
{
	TRY(product_status(&job->result, err));
	const struct warnings *warnings = job->files.context.warnings;
	SCOPED(new_orders) struct new_orders orders = {.directory = directory};
	ARRAY_EACH (module, job->result.modules) {
		const struct resolved_order *resolved = module->patch->resolved;
		struct write_request request = {resolved->binary, &resolved->functions, linker,
						.warnings = warnings, .data = &resolved->data};
		AUTO_FREE char *text = NULL;
		TRY(order_text(&request, &text, err));
		TRY(new_orders_add(&orders, module->name, text, err));
	}
	return new_orders_commit(&orders, warnings, err);
}

void product_patch_job_deinit(struct product_patch_job *job)
{
	ARRAY_EACH (each, job->jobs)
		patch_job_deinit(each);
	free(job->jobs.items);
	product_result_deinit(&job->result);
	product_files_deinit(&job->files);
}
