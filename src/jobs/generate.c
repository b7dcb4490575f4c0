#include "jobs/generate.h"

#include <stdlib.h>

#include "order/call_graph.h"
#include "order/data_choice.h"
#include "order/write.h"
#include "profile/module_pick.h"
#include "profile/unseen_code.h"

static enum of_status read_lists(struct generate_source *source, const text_array *paths,
				 bool go_first, struct of_error *err)
{
	ARRAY_EACH (path, *paths) {
		TRY(ARRAY_PUSH(source->lists, ((struct named_functions){.go_first = go_first}),
			       err));
		TRY(order_read(*path, &source->lists.items[source->lists.count - 1].list, err));
	}
	return OF_OK;
}

enum of_status generate_source_read(struct generate_source *source,
				    const struct generate_options *options, struct of_error *err)
{
	call_edges_init(&source->calls);
	source->has_calls = options->wants_call_graph || ordering_needs_edges(options->algorithm);
	TRY(trace_weights_read(options->weights, &source->profile, options->traces,
			       source->has_calls ? &source->calls.sink : NULL, err));
	TRY(read_lists(source, &options->left_out, false, err));
	return read_lists(source, &options->first, true, err);
}

void generate_source_deinit(struct generate_source *source)
{
	ARRAY_EACH (named, source->lists) {
		order_free(named->list);
		id_table_deinit(&named->found);
	}
	free(source->lists.items);
	call_edges_deinit(&source->calls);
	profile_deinit(&source->profile);
}

/* Names are taken as written: a near match would move or drop a function that nobody named. */
static enum of_status resolve_list(const struct named_functions *named, const struct binary *binary,
				   struct resolved_order *resolved, struct of_error *err)
{
	return order_resolve(named->list, binary,
			     &(struct resolve_options){.matching.exact_only = true}, resolved, err);
}

static enum of_status apply_list(struct named_functions *named, const struct binary *binary,
				 index_array *functions, struct of_error *err)
{
	SCOPED(resolved_order) struct resolved_order resolved = {0};
	TRY(resolve_list(named, binary, &resolved, err));
	ARRAY_EACH (function, resolved.functions)
		TRY(ARRAY_PUSH(*functions, *function, err));
	ARRAY_EACH (entry, resolved.entries) {
		uint32_t id;
		if (entry->function != NO_INDEX)
			TRY(id_table_add_text(&named->found, entry->name, &id, err));
	}
	return OF_OK;
}

enum of_status generate_job_warn_of_lists(const struct generate_job *job,
					  const struct generate_source *source,
					  struct of_error *err)
{
	ARRAY_EACH (named, source->lists) {
		if (source->has_only_traces && !named->go_first)
			continue;
		SCOPED(resolved_order) struct resolved_order resolved = {0};
		TRY(resolve_list(named, job->view.binary, &resolved, err));
		const char *example = NULL;
		size_t missing = 0;
		ARRAY_EACH (entry, resolved.entries)
			if (id_table_find_text(&named->found, entry->name) == NO_INDEX &&
			    !missing++)
				example = entry->name;
		if (missing)
			warnings_add(job->warnings, "%s: ignored %zu name%s, such as '%s', that %s",
				     named->list->path, missing, plural(missing), example,
				     source->has_only_traces
					     ? "the traces lack; name the binary with -b"
					     : "the binary lacks; give symbols as nm shows them");
	}
	return OF_OK;
}

/* One of several modules may be a plugin of a few functions, which call only into the others. */
static enum of_status find_edges(struct generate_job *job, const struct generate_source *source,
				 bool is_one_of_several, const char **algorithm,
				 struct of_error *err)
{
	enum of_status status = function_edges_find(&job->view, &source->calls, &job->edges, err);
	if (status != OF_E_INPUT || !is_one_of_several || !source->calls.edges.count)
		return status;
	*algorithm = NULL;
	return OF_OK;
}

/* A trace has only the addresses of data, so the names must come from the recorded build. */
static enum of_status add_data(struct generate_job *job, struct profile *profile,
			       struct of_error *err)
{
	const bool *chosen = job->view.module_is_chosen;
	if (!profile_has_data(profile, chosen))
		return OF_OK;
	const struct binary *builds[] = {job->view.binary_is_from_traces ? NULL : job->view.binary,
					 job->old_binary, NULL};
	TRY(modules_open_recorded(profile, chosen, &builds[2], err));
	for (size_t i = 0; i < COUNT_OF(builds); i++) {
		SCOPED(touched_data) struct touched_data touched = {0};
		if (builds[i] && builds[i]->elf)
			TRY(touched_data_init(&touched, profile, chosen, builds[i], err));
		if (touched.watched_runs)
			return data_choose(&touched, builds[i], &job->data, err);
	}
	warnings_add(job->warnings,
		     "%s: the order lists no data, as only the build that was recorded has its "
		     "names; give that build with -b or --old-binary",
		     profile->catalog.modules.items[modules_leader(profile, chosen)].path);
	return OF_OK;
}

enum of_status generate_job_run_on(struct generate_job *job, const struct job_context *context,
				   const struct generate_options *options,
				   struct generate_source *source, struct module_choice choice,
				   struct of_error *err)
{
	job->warnings = context->warnings;
	job->is_call_graph = options->wants_call_graph;
	TRY(open_other_binary(context, options->old_binary, &job->old_binary, err));
	/* Only the file shows where held-out functions lie, and the namesakes that did not run. */
	choice.needs_file = options->holdout || options->wants_blocks;
	choice.prefers_file = options->budget;
	choice.allows_a_few_namesakes = !options->wants_blocks;
	choice.matching.old_binary = job->old_binary;
	TRY(module_profile_init(&job->view, &source->profile, &choice, err));
	TRY(unseen_code_add(&job->view, source->profile.warnings, err));
	source->has_only_traces |= job->view.binary_is_from_traces;
	const char *algorithm = options->algorithm;
	if (source->has_calls)
		TRY(find_edges(job, source, choice.modules != NULL, &algorithm, err));
	AUTO_FREE index_array first = {0};
	ARRAY_EACH (named, source->lists)
		TRY(apply_list(named, job->view.binary, named->go_first ? &first : &job->left_out,
			       err));
	if (job->is_call_graph)
		return OF_OK;

	struct ordering_options wishes = {.algorithm = algorithm,
					  .edges = &job->edges,
					  .first = &first,
					  .excluded = &job->left_out,
					  .budget = options->budget,
					  .holdout = options->holdout};
	TRY(add_data(job, &source->profile, err));
	job_announce(context, "ordering");
	TRY(ordering_compute(&job->view, &wishes, &job->ordering, err));
	return options->wants_blocks ? blocks_job_run(&job->blocks, &source->profile, &job->view,
						      &wishes, &job->ordering, err)
				     : OF_OK;
}

enum of_status generate_job_run(struct generate_job *job, const struct job_context *context,
				const struct generate_options *options, struct of_error *err)
{
	TRY(generate_source_read(&job->own_source, options, err));
	TRY(generate_job_run_on(job, context, options, &job->own_source, (struct module_choice){0},
				err));
	return generate_job_warn_of_lists(job, &job->own_source, err);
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
				      .data = &job->data,
				      .parts = &job->ordering.parts,
				      .warnings = job->warnings};
	return job->is_call_graph ? call_graph_write(&graph, file, err)
				  : order_write(&order, file, err);
}

void generate_job_deinit(struct generate_job *job)
{
	blocks_job_deinit(&job->blocks);
	ordering_deinit(&job->ordering);
	resolved_data_deinit(&job->data);
	free(job->left_out.items);
	free(job->edges.items);
	module_profile_deinit(&job->view);
	generate_source_deinit(&job->own_source);
	binary_free(job->old_binary);
}
