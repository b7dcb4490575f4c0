#include "analysis/decay.h"

#include <inttypes.h>

#include "base/text.h"

#define WAY_OUT "record this build and run `orderfile generate`"

/* Marks the old functions that @entry means. */
static void mark_kept(const struct resolved_order *old, const struct resolved_entry *entry,
		      bool *is_kept)
{
	is_kept[entry->function] = true;
	for (uint32_t i = 0; i < entry->count; i++)
		is_kept[old->functions.items[entry->first + i]] = true;
}

static enum of_status weigh(const struct resolved_order *resolved, const struct resolved_order *old,
			    struct decay *decay, struct of_error *err)
{
	const struct function *functions = old->binary->functions.items;
	SCOPED(id_table) struct id_table old_names = {.borrows_keys = true};
	uint32_t id;
	ARRAY_EACH (entry, old->entries)
		TRY(id_table_add_text(&old_names, entry->name, &id, err));
	AUTO_FREE bool *is_kept = NULL;
	TRY(ALLOCATE(is_kept, old->binary->functions.count, err));

	ARRAY_EACH (entry, resolved->entries) {
		id = id_table_find_text(&old_names, entry->name);
		const struct resolved_entry *was = id == NO_INDEX ? NULL : &old->entries.items[id];
		bool is_sized = was && was->matches && functions[was->function].size;
		if (entry->matches && was && was->matches)
			mark_kept(old, was, is_kept);
		if (!entry->matches && !is_sized && decay->unsized_names++ == 0)
			decay->unsized_example = entry->name;
	}
	ARRAY_EACH (index, old->functions) {
		decay->bytes += functions[*index].size;
		decay->missing_bytes += is_kept[*index] ? 0 : functions[*index].size;
	}
	return OF_OK;
}

enum of_status decay_measure(const struct resolved_order *resolved, const struct binary *old_binary,
			     struct decay *decay, struct of_error *err)
{
	*decay = (struct decay){.order_path = resolved->order->path,
				.binary_path = resolved->binary->path,
				.names = resolved->entries.count,
				.missing_names = resolved->missing};
	if (!old_binary)
		return OF_OK;
	decay->old_binary_path = old_binary->path;
	/* With both builds at hand, the file is read as the same names as it was for @resolved. */
	struct resolve_options options = {.matching.old_binary = resolved->binary};
	SCOPED(resolved_order) struct resolved_order old = {0};
	TRY(order_resolve(resolved->order, old_binary, &options, &old, err));
	return weigh(resolved, &old, decay, err);
}

double decay_percent_of_names(const struct decay *decay)
{
	return decay->names ? 100.0 * decay->missing_names / decay->names : 0;
}

double decay_percent_of_bytes(const struct decay *decay)
{
	return decay->bytes ? 100.0 * decay->missing_bytes / decay->bytes : 0;
}

enum of_status decay_check_names(const struct decay *decay, double max_percent,
				 struct of_error *err)
{
	if (100.0 * decay->missing_names <= max_percent * decay->names)
		return OF_OK;
	return FAIL(err, OF_E_CHECK,
		    "%s: %zu of its %zu names (%.1f%%) are missing from %s, more than the %g%% of "
		    "--max-missing; " WAY_OUT,
		    decay->order_path, decay->missing_names, decay->names,
		    decay_percent_of_names(decay), decay->binary_path, max_percent);
}

enum of_status decay_check_bytes(const struct decay *decay, double max_percent,
				 struct of_error *err)
{
	if (max_percent >= DECAY_NO_LIMIT || decay->missing_names == 0)
		return OF_OK;
	if (!decay->old_binary_path)
		return FAIL(err, OF_E_CHECK,
			    "%s: the size of its missing functions is not known; add --old-binary",
			    decay->order_path);
	if (100.0 * decay->missing_bytes > max_percent * decay->bytes)
		return FAIL(err, OF_E_CHECK,
			    "%s: %" PRIu64 " of its %" PRIu64 " bytes (%.1f%%) are missing from "
			    "%s, more than the %g%% of --max-missing-bytes; " WAY_OUT,
			    decay->order_path, decay->missing_bytes, decay->bytes,
			    decay_percent_of_bytes(decay), decay->binary_path, max_percent);
	if (decay->unsized_names)
		return FAIL(err, OF_E_CHECK,
			    "%s: %s has no size for %zu missing name%s, such as '%s', so "
			    "--max-missing-bytes cannot pass; give --old-binary the build that the "
			    "order was made for, or take such names out of the order",
			    decay->order_path, decay->old_binary_path, decay->unsized_names,
			    plural(decay->unsized_names), decay->unsized_example);
	return OF_OK;
}
