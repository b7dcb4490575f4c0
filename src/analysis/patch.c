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
