#include "report/coverage/never_run.h"

struct named_row {
	uint32_t module;
	const char *name;
	const struct coverage_function *row;
};

const char *never_run_heading(const struct coverage *coverage)
{
	if (coverage->has_gaps)
		return "Not seen to run";
	return coverage->is_complete ? "Never ran" : "Not seen in the samples, but may have run";
}

static int by_falling_size(const void *left, const void *right)
{
	const struct coverage_function *a = *(const struct coverage_function *const *)left;
	const struct coverage_function *b = *(const struct coverage_function *const *)right;
	return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a, b);
}

static void keep_largest(coverage_function_list *list, size_t limit)
{
	ARRAY_SORT(*list, by_falling_size);
	if (list->count > limit)
		list->count = limit;
}

enum of_status never_run_by_size(const struct coverage *coverage, size_t limit,
				 coverage_function_list *list, struct of_error *err)
{
	uint64_t least_size = 0;
	ARRAY_EACH (row, coverage->functions) {
		if (row->state != RUN_NEVER || row->size < least_size)
			continue;
		TRY(ARRAY_PUSH(*list, row, err));
		/* Cutting the list as it grows spares the summary a sort of the whole binary. */
		if (list->count / 2 > limit) {
			keep_largest(list, limit);
			least_size = list->items[list->count - 1]->size + 1;
		}
	}
	keep_largest(list, limit);
	return OF_OK;
}

static int by_module_then_name(const void *left, const void *right)
{
	const struct named_row *a = left, *b = right;
	int order =
		a->module != b->module ? COMPARE(a->module, b->module) : strcmp(a->name, b->name);
	return order ? order : COMPARE(a->row, b->row);
}

enum of_status never_run_by_name(const struct coverage *coverage, struct report *report,
				 bool by_module, coverage_function_list *list, struct of_error *err)
{
	SCOPED(arena) struct arena names = {0};
	AUTO_FREE ARRAY(struct named_row) rows = {0};
	ARRAY_EACH (row, coverage->functions) {
		if (row->state != RUN_NEVER)
			continue;
		struct named_row named = {.module = by_module ? row->module : 0, .row = row};
		TRY(arena_string(&names, report_name(report, row->function->name), &named.name,
				 err));
		TRY(ARRAY_PUSH(rows, named, err));
	}
	ARRAY_SORT(rows, by_module_then_name);
	ARRAY_EACH (named, rows)
		TRY(ARRAY_PUSH(*list, named->row, err));
	return OF_OK;
}
