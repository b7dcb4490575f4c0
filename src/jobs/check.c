#include "jobs/check.h"

enum of_status check_job_run(struct check_job *job, const struct job_context *context,
			     const struct order_files *files, const struct check_limits *limits,
			     struct of_error *err)
{
	TRY(order_inputs_open(&job->inputs, context, files, NULL, err));
	struct check_options options = {.limits = *limits,
					.map = job->inputs.map,
					.old_binary = job->inputs.old_binary,
					.blocks = job->inputs.blocks};
	return files->order ? check_order(&job->inputs.resolved, &options, &job->result, err)
			    : OF_OK;
}

void check_job_deinit(struct check_job *job)
{
	check_result_deinit(&job->result);
	order_inputs_deinit(&job->inputs);
}
