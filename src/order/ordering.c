#include "order/ordering.h"

#include <stdlib.h>

#include "base/text.h"
#include "order/algorithms/phases.h"

#define PART_ALGORITHM "grouped"

/*
 * Same-named statics move together, so the lists here hold only the first of them. To an algorithm,
 * a planned part is one more function, numbered after the binary's.
 */
struct job {
	const struct module_profile *view;
	const struct ordering_options *options;
	const struct algorithm *algorithm; /* NULL for `auto` */
	struct sections sections;
	module_run_array trained, held_out; /* they borrow their calls */
	module_run_array with_parts;	    /* the trained runs, with calls of their own */
	bool *is_wanted;		    /* by function: it ran, or is to go first */
	bool *is_taken;			    /* by function: it is not for the algorithm to place */
	index_array first;
	index_array order;
};

static void job_deinit(struct job *job)
{
	sections_deinit(&job->sections);
	free(job->trained.items);
	free(job->held_out.items);
	ARRAY_EACH (run, job->with_parts)
		free(run->calls.items);
	free(job->with_parts.items);
	free(job->is_wanted);
	free(job->is_taken);
	free(job->first.items);
	free(job->order.items);
}

static enum of_status choose_algorithm(struct job *job, struct of_error *err)
{
	const struct ordering_options *options = job->options;
	job->algorithm = algorithm_find(options->algorithm);
	if (!job->algorithm && options->algorithm && !text_equals(options->algorithm, "auto"))
		return FAIL(err, OF_E_USAGE, "there is no algorithm '%s'; try auto",
			    options->algorithm);
	if (!ordering_needs_edges(options->algorithm))
		return OF_OK;
	if (options->holdout)
		return FAIL(
			err, OF_E_USAGE,
			"a holdout scores pages, which %s does not aim at; leave out one of the "
			"two",
			options->algorithm);
	if (!options->edges)
		return FAIL(err, OF_E_USAGE, "%s needs call edges, and was given none",
			    options->algorithm);
	return OF_OK;
}

static enum of_status divide_runs(struct job *job, bool *is_held_out, struct of_error *err)
{
	size_t count = 0, holdout = job->options->holdout, owed = 0;
	ARRAY_EACH (run, job->view->runs)
		count += run->calls.count > 0;
	if (holdout && holdout >= count)
		return FAIL(
			err, OF_E_USAGE,
			"holding out %zu of %zu run%s leaves none to train on; give more traces, "
			"or hold out fewer",
			holdout, count, plural(count));
	ARRAY_EACH (run, job->view->runs) {
		if (run->calls.count == 0)
			continue;
		owed += holdout;
		module_run_array *set = owed >= count ? &job->held_out : &job->trained;
		is_held_out[run - job->view->runs.items] = owed >= count;
		owed -= owed >= count ? count : 0;
		TRY(ARRAY_PUSH(*set, *run, err));
	}
	return OF_OK;
}

static enum of_status apply_lists(struct job *job, struct of_error *err)
{
	const uint32_t *namesake = job->sections.first_namesake;
	TRY(ALLOCATE(job->is_wanted, job->view->binary->functions.count, err));
	TRY(ALLOCATE(job->is_taken, job->view->binary->functions.count, err));
	ARRAY_EACH (run, job->trained)
		ARRAY_EACH (call, run->calls)
			job->is_wanted[call->id] = true;
	if (job->options->excluded)
		ARRAY_EACH (function, *job->options->excluded)
			job->is_taken[namesake[*function]] = true;
	if (!job->options->first)
		return OF_OK;
	ARRAY_EACH (function, *job->options->first) {
		if (!job->is_taken[namesake[*function]])
			TRY(ARRAY_PUSH(job->first, namesake[*function], err));
		job->is_taken[namesake[*function]] = job->is_wanted[*function] = true;
	}
	return OF_OK;
}

static enum of_status arrange(const struct job *job, const struct phases *phases,
			      const struct algorithm *algorithm, index_array *order,
			      struct of_error *err)
{
	ARRAY_EACH (function, job->first)
		TRY(ARRAY_PUSH(*order, *function, err));
	return phases_arrange(phases, algorithm, order, err);
}

static enum of_status arrange_with(const struct job *job, const struct algorithm *algorithm,
				   index_array *order, struct of_error *err)
{
	SCOPED(phases) struct phases phases = {0};
	TRY(phases_init(&phases, &job->sections, 0, &job->trained, job->is_taken,
			algorithm->needs_edges ? job->options->edges : NULL, err));
	return arrange(job, &phases, algorithm, order, err);
}

/* Appends to @calls those of a run, each followed by the parts of that function that it @used. */
static enum of_status add_part_calls(const struct job *job, const struct module_run *run,
				     const index_array *used, first_call_array *calls,
				     struct of_error *err)
{
	const struct planned_part *parts = job->options->parts->parts.items;
	ARRAY_EACH (call, run->calls) {
		TRY(ARRAY_PUSH(*calls, *call, err));
		size_t at = FIRST_WHERE(i, used->count, parts[used->items[i]].function >= call->id);
		for (; at < used->count && parts[used->items[at]].function == call->id; at++) {
			uint32_t id = job->view->binary->functions.count + used->items[at];
			TRY(ARRAY_PUSH(*calls, ((struct first_call){id, call->phase}), err));
		}
	}
	return OF_OK;
}

static enum of_status arrange_with_parts(struct job *job, struct ordering *ordering,
					 struct of_error *err)
{
	const struct part_uses *uses = job->options->parts;
	for (size_t i = 0; i < job->view->runs.count; i++) {
		const struct module_run *run = &job->view->runs.items[i];
		if (ordering->is_held_out[i])
			continue;
		TRY(ARRAY_PUSH(job->with_parts, ((struct module_run){.header = run->header}), err));
		TRY(add_part_calls(job, run, &uses->by_run.items[i],
				   &job->with_parts.items[job->with_parts.count - 1].calls, err));
	}
	SCOPED(phases) struct phases phases = {0};
	TRY(phases_init(&phases, &job->sections, uses->parts.count, &job->with_parts, job->is_taken,
			NULL, err));
	job->algorithm = algorithm_find(PART_ALGORITHM);
	return arrange(job, &phases, job->algorithm, &job->order, err);
}

/* Sets the job's algorithm to the one whose order scores best, and keeps that order. */
static enum of_status arrange_with_best(struct job *job, struct of_error *err)
{
	SCOPED(phases) struct phases phases = {0};
	TRY(phases_init(&phases, &job->sections, 0, &job->trained, job->is_taken, NULL, err));
	double least_cost = 0;
	for (const struct algorithm *const *candidate = algorithms; *candidate; candidate++) {
		if ((*candidate)->needs_edges)
			continue;
		AUTO_FREE index_array order = {0};
		TRY(arrange(job, &phases, *candidate, &order, err));
		struct order_score score;
		TRY(order_score_prediction(&job->sections, &order, &job->trained, &score, err));
		if (job->algorithm && order_score_cost(&score) >= least_cost)
			continue;
		least_cost = order_score_cost(&score);
		job->algorithm = *candidate;
		index_array beaten = job->order;
		job->order = order;
		order = beaten;
	}
	return OF_OK;
}

static uint64_t size_with_namesakes(const struct job *job, uint32_t function)
{
	uint64_t size = 0;
	for (uint32_t i = function; i != NO_INDEX; i = job->sections.next_namesake[i])
		size += layout_size(&job->view->binary->functions.items[i]);
	return size;
}

/* Cuts @ranking at the first function that does not fit, and takes the rest out of the job. */
static enum of_status cut_to_budget(struct job *job, index_array *ranking,
				    struct ordering *ordering, struct of_error *err)
{
	const struct binary *binary = job->view->binary;
	uint64_t bytes = 0;
	size_t kept = 0;
	for (size_t i = 0; i < ranking->count; i++) {
		uint32_t function = ranking->items[i];
		if (binary->functions.items[function].size == 0)
			return FAIL(err, OF_E_USAGE,
				    "%s: a budget needs the sizes of functions, which the trace "
				    "lacks; name the binary with -b",
				    job->view->runs.items->header->source);
		bytes += size_with_namesakes(job, function);
		if (i < job->first.count || bytes <= job->options->budget)
			kept++;
		else
			job->is_taken[function] = true;
	}
	ordering->over_budget = ranking->count - kept;
	ranking->count = kept;
	return OF_OK;
}

static enum of_status find_order(struct job *job, struct ordering *ordering, struct of_error *err)
{
	if (!job->algorithm && job->trained.count <= 1)
		job->algorithm = algorithms[0];
	bool has_budget = job->options->budget;
	if (job->algorithm && job->algorithm->is_ranking) {
		TRY(arrange_with(job, job->algorithm, &job->order, err));
		return has_budget ? cut_to_budget(job, &job->order, ordering, err) : OF_OK;
	}
	if (has_budget) {
		AUTO_FREE index_array ranking = {0};
		TRY(arrange_with(job, &demand_ranking, &ranking, err));
		TRY(cut_to_budget(job, &ranking, ordering, err));
	}
	if (job->options->parts)
		return arrange_with_parts(job, ordering, err);
	return job->algorithm ? arrange_with(job, job->algorithm, &job->order, err)
			      : arrange_with_best(job, err);
}

/* Takes the parts out of the job's order. */
static enum of_status list_functions(struct job *job, struct ordering *ordering,
				     struct of_error *err)
{
	size_t first_part = job->view->binary->functions.count, kept = 0;
	ARRAY_EACH (function, job->order) {
		if (*function >= first_part) {
			struct planned_part part =
				job->options->parts->parts.items[*function - first_part];
			part.position = ordering->functions.count;
			TRY(ARRAY_PUSH(ordering->parts, part, err));
			continue;
		}
		job->order.items[kept++] = *function;
		ordering->bytes += size_with_namesakes(job, *function);
		for (uint32_t i = *function; i != NO_INDEX; i = job->sections.next_namesake[i])
			if (job->is_wanted[i])
				TRY(ARRAY_PUSH(ordering->functions, i, err));
	}
	job->order.count = kept;
	if (ordering->functions.count == 0)
		return FAIL(err, OF_E_USAGE, "%s: no function is left to order; %s",
			    job->view->binary->path,
			    ordering->over_budget ? "raise the budget" : "leave out fewer");
	ordering->algorithm = algorithm_name(job->algorithm);
	return OF_OK;
}

static enum of_status score_holdout(const struct job *job, struct ordering *ordering,
				    struct of_error *err)
{
	const struct sections *sections = &job->sections;
	TRY(order_score_prediction(sections, &job->order, &job->trained, &ordering->trained, err));
	TRY(order_score_prediction(sections, &job->order, &job->held_out, &ordering->held_out,
				   err));
	SCOPED(layout) struct layout linked = {0};
	TRY(layout_as_linked(&linked, sections->binary, err));
	return order_score_layout(&linked, &job->held_out, &ordering->held_out_as_linked, err);
}

enum of_status ordering_compute(const struct module_profile *view,
				const struct ordering_options *options, struct ordering *ordering,
				struct of_error *err)
{
	static const struct ordering_options defaults;
	SCOPED(job) struct job job = {.view = view, .options = options ? options : &defaults};
	TRY(choose_algorithm(&job, err));
	TRY(ALLOCATE(ordering->is_held_out, view->runs.count, err));
	TRY(divide_runs(&job, ordering->is_held_out, err));
	TRY(sections_init(&job.sections, view->binary, NULL, err));
	TRY(apply_lists(&job, err));
	TRY(find_order(&job, ordering, err));
	TRY(list_functions(&job, ordering, err));
	return job.held_out.count ? score_holdout(&job, ordering, err) : OF_OK;
}

void ordering_deinit(struct ordering *ordering)
{
	free(ordering->functions.items);
	free(ordering->parts.items);
	free(ordering->is_held_out);
}

bool ordering_needs_edges(const char *algorithm)
{
	const struct algorithm *found = algorithm_find(algorithm);
	return found && found->needs_edges;
}

bool ordering_places_parts(const char *algorithm)
{
	return !algorithm_find(algorithm) || text_equals(algorithm, PART_ALGORITHM);
}
