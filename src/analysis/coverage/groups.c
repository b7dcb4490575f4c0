#include "analysis/coverage/groups.h"

#include <stdlib.h>

void coverage_groups_deinit(struct coverage_groups *groups)
{
	free(groups->list.items);
	arena_deinit(&groups->arena);
}

static int compare_paths(const char *a, const char *b)
{
	if (a == b)
		return 0;
	return a && b ? strcmp(a, b) : COMPARE(!a, !b);
}

static int by_path(const void *left, const void *right)
{
	const struct coverage_group *a = left, *b = right;
	return compare_paths(a->path, b->path);
}

static int by_source(const void *left, const void *right)
{
	const struct coverage_function *a = *(const struct coverage_function *const *)left;
	const struct coverage_function *b = *(const struct coverage_function *const *)right;
	int order = coverage_compare_sources(&a->source, &b->source);
	return order ? order : COMPARE(a, b);
}

/* Its group's path is the first *@length bytes of the result. */
static const char *group_path(const struct coverage *coverage,
			      const struct coverage_function *function,
			      enum coverage_grouping grouping, size_t *length)
{
	const char *path = grouping == GROUP_BY_MODULE
				   ? coverage->modules.items[function->module].title
				   : function->source.file;
	*length = path ? strlen(path) : 0;
	if (!path || grouping != GROUP_BY_DIRECTORY)
		return path ? path : "";
	const char *slash = strrchr(path, '/');
	*length = slash && slash > path ? (size_t)(slash - path) : 1;
	return slash ? path : ".";
}

enum of_status coverage_groups_make(struct coverage_groups *groups, const struct coverage *coverage,
				    enum coverage_grouping grouping, struct of_error *err)
{
	SCOPED(id_table) struct id_table paths = {.borrows_keys = true};
	AUTO_FREE uint32_t *group_of = NULL;
	TRY(ALLOCATE(group_of, coverage->functions.count, err));
	for (size_t i = 0; i < coverage->functions.count; i++) {
		size_t length;
		const char *path =
			group_path(coverage, &coverage->functions.items[i], grouping, &length);
		TRY(id_table_add(&paths, path, length, &group_of[i], err));
		TRY(ARRAY_EXTEND(groups->list, (size_t)group_of[i] + 1, err));
		struct coverage_group *group = &groups->list.items[group_of[i]];
		if (length && !group->path)
			TRY(arena_copy(&groups->arena, path, length, &group->path, err));
		coverage_totals_add(&group->totals, &coverage->functions.items[i]);
	}
	/* Each group's pointer starts past its last place, and moves back as that is filled. */
	ARRAY_EACH (group, groups->list) {
		TRY(ARENA_ALLOCATE(&groups->arena, group->functions, group->totals.functions, err));
		group->functions += group->totals.functions;
	}
	for (size_t i = coverage->functions.count; i-- > 0;)
		*--groups->list.items[group_of[i]].functions = &coverage->functions.items[i];
	ARRAY_EACH (group, groups->list)
		array_sort(group->functions, group->totals.functions, sizeof *group->functions,
			   by_source);
	ARRAY_SORT(groups->list, by_path);
	return OF_OK;
}
