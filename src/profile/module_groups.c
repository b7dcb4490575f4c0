#include "profile/module_groups.h"

#include <stdlib.h>

void module_groups_deinit(struct module_groups *groups)
{
	free(groups->chosen);
	free(groups->leader);
}

static uint32_t first_of_group(const struct module_groups *groups, uint32_t module)
{
	while (module != NO_INDEX && groups->leader[module] != module)
		module = groups->leader[module];
	return module;
}

/* Joins the group of @module with that of the first module that had @key. */
static enum of_status join(struct module_groups *groups, uint32_t module, const void *key,
			   size_t length, struct id_table *keys, index_array *owners,
			   struct of_error *err)
{
	uint32_t id;
	TRY(id_table_add(keys, key, length, &id, err));
	if (id >= owners->count)
		return ARRAY_PUSH(*owners, module, err);
	uint32_t a = first_of_group(groups, module), b = first_of_group(groups, owners->items[id]);
	groups->count -= a != b;
	groups->leader[a > b ? a : b] = a < b ? a : b;
	return OF_OK;
}

enum of_status module_groups_init(struct module_groups *groups, const struct profile *profile,
				  struct of_error *err)
{
	const struct catalog *catalog = &profile->catalog;
	groups->profile = profile;
	TRY(ALLOCATE(groups->chosen, catalog->modules.count, err));
	TRY(ALLOCATE(groups->leader, catalog->modules.count, err));
	SCOPED(id_table) struct id_table builds = {0}, paths = {0};
	AUTO_FREE index_array by_build = {0}, by_path = {0};
	for (uint32_t i = 0; i < catalog->modules.count; i++) {
		const struct module *module = &catalog->modules.items[i];
		const struct module_use *use = &profile->module_uses.items[i];
		groups->has_unnamed |= module->flags & MODULE_UNNAMED && use->has_named_calls;
		groups->leader[i] = NO_INDEX;
		if (!use->latest_run || module->flags & (MODULE_UNNAMED | MODULE_NO_FILE) ||
		    !module_matches(module, catalog->binder.search.pattern))
			continue;
		groups->leader[i] = i;
		groups->count++;
		TRY(join(groups, i, &module->first_copy, sizeof module->first_copy, &builds,
			 &by_build, err));
		TRY(join(groups, i, module->path, strlen(module->path), &paths, &by_path, err));
	}
	return OF_OK;
}

bool module_groups_next(struct module_groups *groups)
{
	const struct catalog *catalog = &groups->profile->catalog;
	while (groups->next < catalog->modules.count &&
	       groups->leader[groups->next] != groups->next)
		groups->next++;
	if (groups->next == catalog->modules.count)
		return false;
	groups->ran = false;
	for (uint32_t i = 0; i < catalog->modules.count; i++) {
		bool is_member = first_of_group(groups, i) == groups->next;
		groups->ran |= is_member && groups->profile->module_uses.items[i].has_calls;
		groups->chosen[i] = is_member || catalog->modules.items[i].flags & MODULE_UNNAMED;
	}
	groups->next++;
	return true;
}
