#include "analysis/patch.h"

struct patch_summary patch_summarize(const struct resolved_order *resolved)
{
	struct patch_summary summary = {.resolved = resolved,
					.mentions = resolved->order->entries.count};
	ARRAY_EACH (entry, resolved->entries) {
		summary.by_outcome[entry->outcome]++;
		summary.mentions_found += entry->matches ? entry->mentions : 0;
	}
	ARRAY_EACH (index, resolved->functions)
		summary.bytes += resolved->binary->functions.items[*index].size;
	return summary;
}

enum of_status patch_check_missing(const struct resolved_order *resolved, double max_percent,
				   struct of_error *err)
{
	size_t names = resolved->entries.count;
	if (100.0 * resolved->missing <= max_percent * names)
		return OF_OK;
	return FAIL(err, OF_E_CHECK,
		    "%s: %zu of its %zu names (%.1f%%) are missing from %s, more than the %g%% of "
		    "--max-missing, so no order file was written; record this build and run "
		    "`orderfile generate`",
		    resolved->order->path, resolved->missing, names,
		    100.0 * resolved->missing / names, resolved->binary->path, max_percent);
}
