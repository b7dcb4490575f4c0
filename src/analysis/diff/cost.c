/* What the binaries add to a comparison in bytes. */
#include <stdlib.h>

#include "analysis/diff/steps.h"

/* The bytes of the functions called @name. Those not yet @counted are added to *@total. */
static uint64_t measure(const struct binary *binary, const char *name, bool *counted,
			uint64_t *total)
{
	uint64_t size = 0;
	for (const struct name_use *use = binary_find_name(binary, name); use;
	     use = binary_next_use(binary, use)) {
		size += binary->functions.items[use->function].size;
		if (counted && !counted[use->function]) {
			counted[use->function] = true;
			*total += binary->functions.items[use->function].size;
		}
	}
	return size;
}

/* The shared names go first, so that a new alias of an old function adds no bytes. */
static enum of_status measure_side(struct diff_side *side, const uint32_t *partners,
				   diff_name_array *unpaired, struct of_error *err)
{
	AUTO_FREE bool *counted = NULL;
	TRY(ALLOCATE(counted, side->binary->functions.count, err));
	for (size_t i = 0; i < side->names.list.count; i++)
		if (partners[i] != NO_INDEX)
			measure(side->binary, side->names.list.items[i].name, counted,
				&side->bytes);
	ARRAY_EACH (item, *unpaired)
		item->size = measure(side->binary, item->name, counted, &side->only_bytes);
	side->bytes += side->only_bytes;
	return OF_OK;
}

static uint64_t size_change(const struct diff_pair *pair)
{
	return pair->new_size > pair->old_size ? pair->new_size - pair->old_size
					       : pair->old_size - pair->new_size;
}

static int by_size_change(const void *left, const void *right)
{
	const struct diff_pair *a = left, *b = right;
	int order = COMPARE(size_change(b), size_change(a));
	return order ? order : COMPARE(a->new_position, b->new_position);
}

static enum of_status find_resized(const struct pairing *pairing, struct diff_result *result,
				   struct of_error *err)
{
	AUTO_FREE bool *counted = NULL;
	TRY(ALLOCATE(counted, result->new.binary->functions.count, err));
	for (uint32_t in_new = 0; in_new < pairing->new_names->list.count; in_new++) {
		if (pairing->old_of_new[in_new] == NO_INDEX)
			continue;
		struct diff_pair pair = pairing_describe(pairing, in_new);
		uint64_t not_seen_before = 0;
		pair.old_size = measure(result->old.binary, pair.old_name, NULL, NULL);
		pair.new_size =
			measure(result->new.binary, pair.new_name, counted, &not_seen_before);
		if (not_seen_before && pair.old_size && size_change(&pair))
			TRY(ARRAY_PUSH(result->resized, pair, err));
	}
	ARRAY_SORT(result->resized, by_size_change);
	return OF_OK;
}

enum of_status diff_measure_sizes(const struct pairing *pairing, struct diff_result *result,
				  struct of_error *err)
{
	TRY(measure_side(&result->old, pairing->new_of_old, &result->removed, err));
	TRY(measure_side(&result->new, pairing->old_of_new, &result->added, err));
	bool has_both = pairing->options->old_binary && pairing->options->new_binary;
	return has_both ? find_resized(pairing, result, err) : OF_OK;
}
