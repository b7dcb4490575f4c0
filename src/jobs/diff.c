#include "jobs/diff.h"

enum of_status diff_job_run(struct diff_job *job, const struct job_context *context,
			    const struct diff_files *files, uint64_t page_size,
			    struct of_error *err)
{
	TRY(order_read(files->old_order, &job->old_order, err));
	TRY(order_read(files->new_order, &job->new_order, err));
	TRY(open_other_binary(context, files->old_binary, &job->old_binary, err));
	TRY(open_other_binary(context, files->new_binary, &job->new_binary, err));
	struct diff_options options = {job->old_binary, job->new_binary, .page_size = page_size};
	return diff_compare(job->old_order, job->new_order, &options, &job->result, err);
}

void diff_job_deinit(struct diff_job *job)
{
	diff_result_deinit(&job->result);
	binary_free(job->new_binary);
	binary_free(job->old_binary);
	order_free(job->new_order);
	order_free(job->old_order);
}
