/* What the binaries add to a comparison: bytes, size changes and pages. */
#include <stdlib.h>

#include "analysis/diff/steps.h"
#include "order/page_model.h"
#include "order/resolve.h"

/* The bytes of the functions called @name. Those not yet @counted are added to *@total. */
static uint64_t measure(const struct binary *binary, const char *name, bool *counted,
			uint64_t *total)
{
	uint64_t size = 0;
	for (const struct name_use *use = binary_find_name(binary, name); use;
	     use = binary_next_use(binary, use)) {
		size += binary->functions.items[use->function].size;
		if (counted && !counted[use->function]) {
			counted[use->function] = true;
			*total += binary->functions.items[use->function].size;
		}
	}
	return size;
}

/* The shared names go first, so that a new alias of an old function adds no bytes. */
static enum of_status measure_side(struct diff_side *side, const uint32_t *partners,
				   diff_name_array *unpaired, struct of_error *err)
{
	AUTO_FREE bool *counted = NULL;
	TRY(ALLOCATE(counted, side->binary->functions.count, err));
	for (size_t i = 0; i < side->names.list.count; i++)
		if (partners[i] != NO_INDEX)
			measure(side->binary, side->names.list.items[i].name, counted,
				&side->bytes);
	ARRAY_EACH (item, *unpaired)
		item->size = measure(side->binary, item->name, counted, &side->only_bytes);
	side->bytes += side->only_bytes;
	return OF_OK;
}

static uint64_t size_change(const struct diff_pair *pair)
{
	return pair->new_size > pair->old_size ? pair->new_size - pair->old_size
					       : pair->old_size - pair->new_size;
}

static int by_size_change(const void *left, const void *right)
{
	const struct diff_pair *a = left, *b = right;
	int order = COMPARE(size_change(b), size_change(a));
	return order ? order : COMPARE(a->new_position, b->new_position);
}

static enum of_status find_resized(const struct pairing *pairing, struct diff_result *result,
				   struct of_error *err)
{
	AUTO_FREE bool *counted = NULL;
	TRY(ALLOCATE(counted, result->new.binary->functions.count, err));
	for (uint32_t in_new = 0; in_new < pairing->new_names->list.count; in_new++) {
		if (pairing->old_of_new[in_new] == NO_INDEX)
			continue;
		struct diff_pair pair = pairing_describe(pairing, in_new);
		uint64_t not_seen_before = 0;
		pair.old_size = measure(result->old.binary, pair.old_name, NULL, NULL);
		pair.new_size =
			measure(result->new.binary, pair.new_name, counted, &not_seen_before);
		if (not_seen_before && pair.old_size && size_change(&pair))
			TRY(ARRAY_PUSH(result->resized, pair, err));
	}
	ARRAY_SORT(result->resized, by_size_change);
	return OF_OK;
}

enum of_status diff_measure_sizes(const struct pairing *pairing, struct diff_result *result,
				  struct of_error *err)
{
	TRY(measure_side(&result->old, pairing->new_of_old, &result->removed, err));
	TRY(measure_side(&result->new, pairing->old_of_new, &result->added, err));
	bool has_both = pairing->options->old_binary && pairing->options->new_binary;
	return has_both ? find_resized(pairing, result, err) : OF_OK;
}

struct page_trial {
	struct sections sections;
	first_call_array calls;
	uint64_t page_size;
};

static void page_trial_deinit(struct page_trial *trial)
{
	sections_deinit(&trial->sections);
	free(trial->calls.items);
}

static enum of_status try_functions(const struct page_trial *trial, const index_array *functions,
				    struct page_usage *usage, struct of_error *err)
{
	SCOPED(layout) struct layout layout = {0};
	TRY(layout_predict(&layout, &trial->sections, functions, err));
	SCOPED(page_grid) struct page_grid grid = {0};
	TRY(page_grid_init(&grid, &layout, trial->page_size, err));
	*usage = page_grid_replay(&grid, &trial->calls, NULL);
	return OF_OK;
}

static enum of_status try_order(const struct page_trial *trial, const struct order *order,
				struct match_options matching, uint64_t *pages,
				struct of_error *err)
{
	SCOPED(resolved_order) struct resolved_order resolved = {0};
	TRY(order_resolve(order, trial->sections.binary,
			  &(struct resolve_options){.matching = matching}, &resolved, err));
	struct page_usage usage;
	TRY(try_functions(trial, &resolved.functions, &usage, err));
	*pages = usage.pages;
	return OF_OK;
}

/* The new file stands for a trace of the new build: what it lists is what runs. */
enum of_status diff_measure_pages(const struct order *old_order, const struct order *new_order,
				  const struct diff_options *options, struct diff_pages *pages,
				  struct of_error *err)
{
	SCOPED(page_trial)
	struct page_trial trial = {.page_size = options->page_size ? options->page_size
								   : DEFAULT_PAGE_SIZE};
	SCOPED(resolved_order) struct resolved_order running = {0};
	TRY(order_resolve(new_order, options->new_binary, &(struct resolve_options){0}, &running,
			  err));
	ARRAY_EACH (function, running.functions)
		TRY(ARRAY_PUSH(trial.calls, ((struct first_call){.id = *function}), err));
	TRY(sections_init(&trial.sections, options->new_binary, NULL, err));

	struct page_usage usage;
	TRY(try_functions(&trial, &running.functions, &usage, err));
	*pages = (struct diff_pages){
		.page_size = trial.page_size, .floor = usage.floor, .with_new = usage.pages};
	TRY(try_order(&trial, old_order, (struct match_options){.exact_only = true},
		      &pages->with_old, err));
	return try_order(&trial, old_order,
			 (struct match_options){.old_binary = options->old_binary},
			 &pages->with_old_patched, err);
}
