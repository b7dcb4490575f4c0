#include "jobs/blocks.h"

#include <stdlib.h>

#include "base/text.h"
#include "order/blocks/clusters.h"

static enum of_status find_blocks(struct block_runs *runs, const struct profile *profile,
				  const struct module_profile *view, struct of_error *err)
{
	const char *path = view->binary->path;
	if (!block_runs_exist(profile, view->module_is_chosen))
		return FAIL(
			err, OF_E_INPUT,
			"%s: has no basic blocks of %s, which --blocks-output needs; record with "
			"--blocks",
			profile->source, path);
	TRY(block_runs_init(runs, profile, view, BLOCKS_SAME, err));
	if (runs->misfits)
		return FAIL(err, OF_E_INPUT,
			    "%s: is not the build whose blocks were recorded, as %s shows; name "
			    "that build with -b, or record this one",
			    path, runs->first_misfit);
	size_t coarse = 0;
	ARRAY_EACH (run, runs->runs)
		coarse += !run->blocks.count && run->whole.count;
	if (coarse)
		warnings_add(
			profile->warnings,
			"%s: the functions of %zu run%s stay whole, for lack of blocks; record "
			"every run with --blocks",
			path, coarse, plural(coarse));
	return OF_OK;
}

static void add_up(struct blocks_job *job, const struct split *split)
{
	job->listed = split->functions.count;
	ARRAY_EACH (each, split->functions) {
		uint64_t cold_before = job->cold_bytes;
		EACH_BLOCK (block, split->map, each->function)
			*(split_is_cold(split, block) ? &job->cold_bytes : &job->hot_bytes) +=
				block->size;
		job->parts += each->entry->cluster_starts.count;
		job->split += job->cold_bytes > cold_before;
	}
}

/* Keeps @request in step with @ordering, which it borrows from. */
static enum of_status add_parts(const struct module_profile *view, struct ordering_options wishes,
				struct block_plan_request *request, struct block_list *list,
				struct ordering *ordering, struct of_error *err)
{
	SCOPED(part_uses) struct part_uses uses = {0};
	TRY(clusters_make(request, wishes.first, list, &uses, err));
	if (!uses.parts.count)
		return OF_OK;
	wishes.parts = &uses;
	ordering_deinit(ordering);
	*ordering = (struct ordering){0};
	TRY(ordering_compute(view, &wishes, ordering, err));
	request->is_held_out = ordering->is_held_out;
	return OF_OK;
}

enum of_status blocks_job_run(struct blocks_job *job, const struct profile *profile,
			      const struct module_profile *view,
			      const struct ordering_options *wishes, struct ordering *ordering,
			      struct of_error *err)
{
	SCOPED(block_runs) struct block_runs runs = {0};
	TRY(find_blocks(&runs, profile, view, err));
	struct block_plan_request request = {&runs, ordering->is_held_out, &ordering->functions,
					     profile->warnings};
	SCOPED(block_list) struct block_list list = {0};
	TRY(block_plan_make(&request, &list, err));
	if (!list.entries.count)
		return FAIL(err, OF_E_INPUT,
			    "%s: none of the ordered functions is in its block map; compile them "
			    "with -fbasic-block-address-map",
			    view->binary->path);
	if (ordering_places_parts(wishes->algorithm))
		TRY(add_parts(view, *wishes, &request, &list, ordering, err));
	SCOPED(split) struct split split = {0};
	TRY(split_init(&split, &list, &runs.map, err));
	add_up(job, &split);
	if (ordering->held_out.runs)
		TRY(split_score(&request, &ordering->parts, &split, &job->trained, &job->held_out,
				err));
	return block_list_text(&list, &job->text, err);
}

void blocks_job_deinit(struct blocks_job *job)
{
	free(job->text);
}
