#include "jobs/product/check.h"

#include <stdlib.h>

#include "base/text.h"
#include "jobs/product/maps.h"

/* A build tree may have the maps of several files of one name, so each is tried until one fits. */
static enum of_status check_with_maps(struct check_job *job, const struct job_context *context,
				      struct order_files inputs, const struct product_maps *maps,
				      const struct check_limits *limits, struct of_error *err)
{
	enum of_status status = OF_OK;
	ARRAY_EACH (map, maps->list) {
		if (!text_equals(map->order, inputs.order))
			continue;
		check_job_deinit(job);
		*job = (struct check_job){0};
		inputs.map = map->path;
		status = check_job_run(job, context, &inputs, limits, err);
		if (status != OF_E_INPUT)
			break;
	}
	return inputs.map ? status : check_job_run(job, context, &inputs, limits, err);
}

static enum of_status check_module(struct check_job *job, const struct product_files *files,
				   struct product_module *module, const struct check_limits *limits,
				   const char *blocks, const struct product_maps *maps,
				   struct of_error *err)
{
	struct order_files inputs = {module->order, .binary = module->binary, .blocks = blocks};
	TRY(product_tree_find_ordered(&files->old, module->name, &inputs.old_binary, err));
	job_announce(&files->context, module->name);
	TRY(check_with_maps(job, &files->context, inputs, maps, limits, err));
	module->check = &job->result;
	return check_status_of(&job->result, err);
}

enum of_status product_check_job_run(struct product_check_job *job,
				     const struct job_context *context,
				     const struct product_request *request,
				     const struct check_limits *limits,
				     struct check_directories directories, struct of_error *err)
{
	product_files_init(&job->files, context);
	TRY(product_files_pair(&job->files, request, &job->result, err));
	TRY(ARRAY_EXTEND(job->jobs, job->result.modules.count, err));
	SCOPED(product_maps) struct product_maps maps = {0};
	if (directories.maps)
		TRY(product_maps_find(&maps, directories.maps, request->order_dir,
				      &job->result.arena, err));
	bool has_blocks = false;
	for (size_t i = 0; i < job->jobs.count; i++) {
		struct product_module *module = &job->result.modules.items[i];
		const char *blocks = NULL;
		if (directories.blocks && module->order)
			TRY(block_list_find(directories.blocks, request->order_dir, module->order,
					    &job->result.arena, &blocks, err));
		has_blocks |= blocks != NULL;
		if (!module->binary)
			continue;
		struct of_error cause;
		enum of_status status = check_module(&job->jobs.items[i], &job->files, module,
						     limits, blocks, &maps, &cause);
		TRY(product_note(&job->result, module, status, &cause, err));
	}
	if (directories.blocks && !has_blocks)
		return FAIL(err, OF_E_INPUT,
			    "%s: has no block list for any order in %s; write both with `orderfile "
			    "generate --output-dir DIR --blocks-output DIR`",
			    directories.blocks, request->order_dir);
	return OF_OK;
}

void product_check_job_deinit(struct product_check_job *job)
{
	ARRAY_EACH (each, job->jobs)
		check_job_deinit(each);
	free(job->jobs.items);
	product_result_deinit(&job->result);
	product_files_deinit(&job->files);
}
