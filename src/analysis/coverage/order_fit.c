#include "analysis/coverage/order_fit.h"

#include <stdlib.h>

#include "order/resolve.h"

void order_fit_deinit(struct order_fit *fit)
{
	free(fit->ran_unlisted.items);
	free(fit->listed_never_run.items);
	free(fit->missing.items);
}

enum of_status order_fit_find(struct order_fit *fit, const struct coverage *coverage,
			      const struct order *order, struct of_error *err)
{
	if (coverage->modules.count != 1)
		return FAIL(
			err, OF_E_USAGE,
			"%s: an order file is for one binary, and the traces have %zu; pick one "
			"with -b FILE or --module NAME",
			order->path, coverage->modules.count);
	fit->order = order;
	const struct coverage_module *module = coverage->modules.items;
	SCOPED(resolved_order) struct resolved_order resolved = {0};
	TRY(order_resolve(order, module->module.binary, &(struct resolve_options){0}, &resolved,
			  err));
	ARRAY_EACH (entry, resolved.entries)
		if (entry->outcome == MATCH_GONE || entry->outcome == MATCH_AMBIGUOUS)
			TRY(ARRAY_PUSH(fit->missing, entry->name, err));

	AUTO_FREE bool *is_listed = NULL;
	TRY(ALLOCATE(is_listed, coverage->functions.count, err));
	ARRAY_EACH (function, resolved.functions) {
		uint32_t index = module->rows[*function];
		if (index == NO_INDEX)
			continue;
		const struct coverage_function *row = &coverage->functions.items[index];
		is_listed[index] = true;
		coverage_totals_add(&fit->listed, row);
		if (!has_run(row->state))
			TRY(ARRAY_PUSH(fit->listed_never_run, row, err));
	}
	for (size_t i = 0; i < coverage->functions.count; i++)
		if (has_run(coverage->functions.items[i].state) && !is_listed[i])
			TRY(ARRAY_PUSH(fit->ran_unlisted, &coverage->functions.items[i], err));
	return OF_OK;
}
