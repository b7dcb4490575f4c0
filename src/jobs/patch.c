#include "jobs/patch.h"

#include "analysis/check/data.h"
#include "binary/block_map.h"
#include "order/write.h"

enum of_status patch_job_run(struct patch_job *job, const struct job_context *context,
			     const struct patch_options *options, struct of_error *err)
{
	job->options = *options;
	job->warnings = context->warnings;
	struct resolve_options resolving = {.clones = options->clones, .follows_aliases = true};
	TRY(order_inputs_open(&job->inputs, context, &options->files, &resolving, err));
	job->summary = patch_summarize(&job->inputs.resolved);
	return decay_measure(&job->inputs.resolved, job->inputs.old_binary, &job->summary.decay,
			     err);
}

void patch_job_warn(const struct patch_job *job)
{
	const struct resolved_order *resolved = &job->inputs.resolved;
	ARRAY_EACH (section, resolved->shared_sections)
		warnings_add(job->warnings,
			     "%s: %s names no single function, and is left out; patch the portable "
			     "form to keep what is in it",
			     resolved->order->path, *section);
	if (resolved->functions.count == 0)
		warnings_add(
			job->warnings,
			"%s: names no function of %s, so the result orders nothing; check that "
			"the two belong together",
			resolved->order->path, resolved->binary->path);
}

enum of_status patch_job_status(const struct patch_job *job, struct of_error *err)
{
	const struct decay *decay = &job->summary.decay;
	struct data_check data = data_check_of_names(&job->inputs.resolved);
	struct of_error cause;
	if (decay_check_names(decay, job->options.max_missing, &cause) == OF_OK &&
	    decay_check_bytes(decay, job->options.max_missing_bytes, &cause) == OF_OK &&
	    data_check_missing(&data, decay->order_path, decay->binary_path,
			       job->options.max_missing, &cause) == OF_OK)
		return OF_OK;
	return FAIL(err, OF_E_CHECK, "%s; no order file was written", cause.message);
}

enum of_status patch_job_write(const struct patch_job *job, const char *linker,
			       const char *map_path, FILE *file, struct of_error *err)
{
	TRY(patch_job_status(job, err));
	struct write_request request = {.binary = job->inputs.binary,
					.functions = &job->inputs.resolved.functions,
					.linker = linker,
					.map_path = map_path,
					.repeats_names = true,
					.data = &job->inputs.resolved.data,
					.warnings = job->warnings};
	/* A build with a block map and no parts may be one that is yet to be split. */
	if (!request.binary->next_block && block_map_exists(request.binary))
		request.parts = &job->inputs.resolved.planned_parts;
	return order_write(&request, file, err);
}

void patch_job_deinit(struct patch_job *job)
{
	order_inputs_deinit(&job->inputs);
}
