#include "order/resolve.h"

#include <stdlib.h>
#include <string.h>

/* A name is tried as written before `hot.` and the like are taken for a section prefix. */
static const char *symbol_name(const struct order_entry *entry, const struct binary *binary)
{
	const char *rest = entry->is_section ? order_name_without_prefix(entry->name) : NULL;
	return rest && !binary_find_name(binary, entry->name) ? rest : entry->name;
}

static enum of_status resolve_name(struct resolved_order *resolved, struct matcher *matcher,
				   struct resolved_entry entry, bool *listed, struct of_error *err)
{
	struct function wanted = {.address = NO_ADDRESS,
				  .name = entry.name,
				  .aliases = &entry.name,
				  .alias_count = 1};
	struct match match;
	TRY(matcher_find(matcher, &wanted, &match, err));
	entry.outcome = match.outcome;
	entry.first = resolved->functions.count;
	for (size_t i = 0; i < match.count; i++) {
		if (!listed[match.functions[i]])
			TRY(ARRAY_PUSH(resolved->functions, match.functions[i], err));
		listed[match.functions[i]] = true;
	}
	entry.count = resolved->functions.count - entry.first;
	resolved->missing += match.count == 0;
	return ARRAY_PUSH(resolved->entries, entry, err);
}

enum of_status order_resolve(const struct order *order, const struct binary *binary,
			     const struct resolve_options *options, struct resolved_order *resolved,
			     struct of_error *err)
{
	resolved->order = order;
	resolved->binary = binary;
	AUTO(matcher) struct matcher *matcher = NULL;
	TRY(matcher_create(binary, &options->matching, &matcher, err));
	AUTO_FREE bool *listed = NULL;
	TRY(ALLOCATE(listed, binary->functions.count, err));
	SCOPED(id_table) struct id_table names = {.borrows_keys = true};
	ARRAY_EACH (written, order->entries) {
		struct resolved_entry entry = {.name = symbol_name(written, binary),
					       .line = written->line};
		uint32_t id;
		TRY(id_table_add(&names, entry.name, strlen(entry.name), &id, err));
		if (id == resolved->entries.count)
			TRY(resolve_name(resolved, matcher, entry, listed, err));
	}
	return OF_OK;
}

void resolved_order_deinit(struct resolved_order *resolved)
{
	free(resolved->functions.items);
	free(resolved->entries.items);
}
