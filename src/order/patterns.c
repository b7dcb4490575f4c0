#include "order/patterns.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/text.h"
#include "names/lookup/match.h"

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct sorted_name *)a)->name, ((const struct sorted_name *)b)->name);
}

/* A fragment's section is not named after it, so no pattern is taken to mean one. */
static enum of_status sort_names(struct pattern_search *search, struct of_error *err)
{
	for (uint32_t index = 0; index < search->binary->functions.count; index++) {
		const struct function *function = &search->binary->functions.items[index];
		for (uint32_t i = 0; function->kind == CODE_FUNCTION && i < function->alias_count;
		     i++)
			TRY(ARRAY_PUSH(search->names,
				       ((struct sorted_name){function->aliases[i], index}), err));
	}
	ARRAY_SORT(search->names, by_name);
	return OF_OK;
}

static size_t first_not_before(const struct pattern_search *search, const char *text, size_t length)
{
	return FIRST_WHERE(i, search->names.count,
			   strncmp(search->names.items[i].name, text, length) >= 0);
}

enum of_status pattern_search_find(struct pattern_search *search, const char *pattern,
				   const char *order_path, struct of_error *err)
{
	if (!search->names.count)
		TRY(sort_names(search, err));
	search->found.count = 0;
	size_t fixed = strcspn(pattern, "*?[\\");
	for (size_t i = first_not_before(search, pattern, fixed); i < search->names.count; i++) {
		const struct sorted_name *candidate = &search->names.items[i];
		if (strncmp(candidate->name, pattern, fixed) != 0)
			break;
		if (++search->tries > PATTERN_TRY_LIMIT)
			return FAIL(err, OF_E_LIMIT,
				    "%s: its wildcards need more than the limit of %d comparisons; "
				    "write the names out",
				    order_path, PATTERN_TRY_LIMIT);
		if (fnmatch(pattern + fixed, candidate->name + fixed, 0) == 0)
			TRY(ARRAY_PUSH(search->found, candidate->function, err));
	}
	indexes_sort_distinct(&search->found);
	return OF_OK;
}

void pattern_search_deinit(struct pattern_search *search)
{
	free(search->names.items);
	free(search->found.items);
}
