#include "jobs/generate.h"

#include <stdlib.h>

#include "order/call_graph.h"
#include "order/write.h"

/* Names are taken as written: a near match would move or drop a function that nobody named. */
static enum of_status read_lists(const struct job_context *context, const text_array *paths,
				 const struct module_profile *view, bool must_be_found,
				 index_array *functions, struct of_error *err)
{
	ARRAY_EACH (path, *paths) {
		SCOPED(order_inputs) struct order_inputs list = {0};
		TRY(order_inputs_open(&list, context,
				      &(struct order_files){*path, .open_binary = view->binary},
				      &(struct resolve_options){.matching.exact_only = true}, err));
		const struct resolved_order *resolved = &list.resolved;
		ARRAY_EACH (function, resolved->functions)
			TRY(ARRAY_PUSH(*functions, *function, err));
		const struct resolved_entry *example = resolved->entries.items;
		if (!resolved->missing || (view->binary_is_from_traces && !must_be_found))
			continue;
		while (example->function != NO_INDEX)
			example++;
		warnings_add(context->warnings, "%s: ignored %zu name%s, such as '%s', that %s",
			     list.order->path, resolved->missing, plural(resolved->missing),
			     example->name,
			     view->binary_is_from_traces
				     ? "the traces lack; name the binary with -b"
				     : "the binary lacks; give symbols as nm shows them");
	}
	return OF_OK;
}

enum of_status generate_job_run(struct generate_job *job, const struct job_context *context,
				const struct generate_options *options, struct of_error *err)
{
	job->warnings = context->warnings;
	job->is_call_graph = options->wants_call_graph;
	TRY(open_other_binary(context, options->old_binary, &job->old_binary, err));
	bool needs_edges = job->is_call_graph || ordering_needs_edges(options->algorithm);
	SCOPED(call_edges) struct call_edges calls;
	call_edges_init(&calls);
	TRY(trace_weights_read(options->weights, &job->profile, options->traces,
			       needs_edges ? &calls.sink : NULL, err));
	/* Only the file shows where held-out functions lie, and the namesakes that did not run. */
	struct module_choice choice = {.needs_file = options->holdout,
				       .prefers_file = options->budget,
				       .matching.old_binary = job->old_binary};
	TRY(module_profile_init(&job->view, &job->profile, &choice, err));
	if (needs_edges)
		TRY(function_edges_find(&job->view, &calls, &job->edges, err));
	TRY(read_lists(context, &options->left_out, &job->view, false, &job->left_out, err));
	if (job->is_call_graph)
		return OF_OK;

	AUTO_FREE index_array first = {0};
	TRY(read_lists(context, &options->first, &job->view, true, &first, err));
	struct ordering_options wishes = {.algorithm = options->algorithm,
					  .edges = &job->edges,
					  .first = &first,
					  .excluded = &job->left_out,
					  .budget = options->budget,
					  .holdout = options->holdout};
	job_announce(context, "ordering");
	return ordering_compute(&job->view, &wishes, &job->ordering, err);
}

enum of_status generate_job_write(const struct generate_job *job, const char *linker,
				  const char *map_path, FILE *file, struct of_error *err)
{
	struct call_graph_request graph = {job->view.binary, &job->edges, &job->left_out,
					   job->warnings};
	struct write_request order = {.binary = job->view.binary,
				      .functions = &job->ordering.functions,
				      .linker = linker,
				      .map_path = map_path,
				      .warnings = job->warnings};
	return job->is_call_graph ? call_graph_write(&graph, file, err)
				  : order_write(&order, file, err);
}

void generate_job_deinit(struct generate_job *job)
{
	ordering_deinit(&job->ordering);
	free(job->left_out.items);
	free(job->edges.items);
	module_profile_deinit(&job->view);
	profile_deinit(&job->profile);
	binary_free(job->old_binary);
}
