#include "analysis/flat_profile.h"

#include <stdlib.h>

#include "profile/counts.h"

static int costliest_first(const void *left, const void *right)
{
	const struct flat_row *a = left, *b = right;
	if (a->self != b->self)
		return COMPARE(b->self, a->self);
	if (!a->self && a->calls != b->calls)
		return COMPARE(b->calls, a->calls);
	int order = strcmp(a->shown_name, b->shown_name);
	order = order ? order : strcmp(a->module->path, b->module->path);
	return order ? order : COMPARE(a->function->address, b->function->address);
}

/* One build may have run from several directories. */
static void join_copies(const struct flat_costs *costs, const struct catalog *catalog,
			const bool *chosen_modules, struct flat_cost *joined)
{
	for (size_t i = 0; i < costs->by_symbol.count; i++) {
		const struct symbol *symbol = &catalog->symbols.items[i];
		if (chosen_modules && !chosen_modules[symbol->module])
			continue;
		count_add(&joined[symbol->first_copy].self, costs->by_symbol.items[i].self);
		count_add(&joined[symbol->first_copy].calls, costs->by_symbol.items[i].calls);
	}
}

enum of_status flat_profile_init(struct flat_profile *profile, const struct flat_costs *costs,
				 const struct catalog *catalog, const bool *chosen_modules,
				 bool demangles, struct of_error *err)
{
	profile->names = (struct shown_names){.catalog = catalog, .demangles = demangles};
	profile->unit = costs->runs.unit;
	profile->has_calls = costs->runs.has_calls;
	AUTO_FREE struct flat_cost *joined = NULL;
	TRY(ALLOCATE(joined, catalog->symbols.count, err));
	join_copies(costs, catalog, chosen_modules, joined);
	for (uint32_t i = 0; i < catalog->symbols.count; i++) {
		const struct flat_cost *cost = &joined[i];
		const struct symbol *symbol = &catalog->symbols.items[i];
		if (!cost->self && !cost->calls)
			continue;
		struct flat_row row = {.function = &symbol->function,
				       .module = catalog_module_of(catalog, i),
				       .self = cost->self,
				       .calls = cost->calls};
		TRY(shown_name(&profile->names, i, &row.shown_name, err));
		TRY(ARRAY_PUSH(profile->rows, row, err));
	}
	ARRAY_SORT(profile->rows, costliest_first);
	ARRAY_EACH (row, profile->rows) {
		count_add(&profile->total, row->self);
		count_add(&profile->calls, row->calls);
		row->running = profile->total;
	}
	profile->has_calls |= profile->calls > 0;
	return OF_OK;
}

void flat_profile_deinit(struct flat_profile *profile)
{
	free(profile->rows.items);
	shown_names_deinit(&profile->names);
}
