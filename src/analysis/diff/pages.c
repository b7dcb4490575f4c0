/* What keeping the old file would cost in pages. The new file stands for a trace of the new build.
 */
#include <stdlib.h>

#include "analysis/diff/steps.h"
#include "order/earlier_order.h"
#include "order/page_model.h"
#include "order/resolve.h"

struct page_trial {
	struct sections sections;
	struct resolved_order running;
	first_call_array calls;
	uint64_t page_size;
};

static void page_trial_deinit(struct page_trial *trial)
{
	sections_deinit(&trial->sections);
	resolved_order_deinit(&trial->running);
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
	enum flattery flattery;
	TRY(earlier_order_flatters(&trial->sections, &trial->running.functions, &resolved.functions,
				   &flattery, err));
	struct page_usage usage = {.pages = PAGES_NOT_KNOWN};
	if (flattery == FLATTERS_NONE)
		TRY(try_functions(trial, &resolved.functions, &usage, err));
	*pages = usage.pages;
	return OF_OK;
}

static enum of_status predict_in(const struct binary *binary, const struct order *old_order,
				 const struct order *new_order, const struct diff_options *options,
				 struct diff_pages *pages, struct of_error *err)
{
	SCOPED(page_trial)
	struct page_trial trial = {.page_size = options->page_size ? options->page_size
								   : DEFAULT_PAGE_SIZE};
	TRY(order_resolve(new_order, binary, &(struct resolve_options){0}, &trial.running, err));
	ARRAY_EACH (function, trial.running.functions)
		TRY(ARRAY_PUSH(trial.calls, ((struct first_call){.id = *function}), err));
	TRY(sections_init(&trial.sections, binary, NULL, err));

	struct page_usage usage;
	TRY(try_functions(&trial, &trial.running.functions, &usage, err));
	*pages = (struct diff_pages){
		.page_size = trial.page_size, .floor = usage.floor, .with_new = usage.pages};
	TRY(try_order(&trial, old_order, (struct match_options){.exact_only = true},
		      &pages->with_old, err));
	return try_order(&trial, old_order,
			 (struct match_options){.old_binary = options->old_binary},
			 &pages->with_old_patched, err);
}

/* The same functions, whose sizes only a linker's relaxation may have changed. */
static bool is_relink(const struct binary *binary, const struct binary *other)
{
	int64_t surplus = 0;
	uint64_t bytes[2] = {0};
	ARRAY_EACH (function, binary->functions) {
		if (function->kind != CODE_FUNCTION)
			continue;
		if (!binary_find_name(other, function->name))
			return false;
		surplus++;
		bytes[0] += function->size;
	}
	ARRAY_EACH (function, other->functions) {
		surplus -= function->kind == CODE_FUNCTION;
		bytes[1] += function->kind == CODE_FUNCTION ? function->size : 0;
	}
	return surplus == 0 && 100 * bytes[0] <= 101 * bytes[1] && 100 * bytes[1] <= 101 * bytes[0];
}

enum of_status diff_measure_pages(const struct order *old_order, const struct order *new_order,
				  const struct diff_options *options, struct diff_pages *pages,
				  struct of_error *err)
{
	TRY(predict_in(options->new_binary, old_order, new_order, options, pages, err));
	const struct binary *others[] = {options->other_link, options->old_binary};
	for (size_t i = 0; i < 2 && !diff_pages_are_known(pages); i++) {
		if (!others[i] || !is_relink(others[i], options->new_binary))
			continue;
		struct diff_pages there;
		TRY(predict_in(others[i], old_order, new_order, options, &there, err));
		*pages = diff_pages_are_known(&there) ? there : *pages;
	}
	return OF_OK;
}
