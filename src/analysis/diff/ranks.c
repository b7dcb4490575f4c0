/* How far the shared names are from being in the same order. All of it takes n log n. */
#include "analysis/diff/steps.h"

/* The number of earlier items that are greater, summed over all, by a Fenwick tree of ranks. */
static enum of_status count_inversions(const index_array *ranks, uint64_t *inversions,
				       struct of_error *err)
{
	AUTO_FREE uint32_t *tree = NULL;
	TRY(ALLOCATE(tree, ranks->count + 1, err));
	for (size_t i = 0; i < ranks->count; i++) {
		*inversions += i;
		for (size_t node = ranks->items[i]; node; node &= node - 1)
			*inversions -= tree[node];
		for (size_t node = ranks->items[i] + 1; node <= ranks->count; node += node & -node)
			tree[node]++;
	}
	return OF_OK;
}

static bool is_common(const struct pairing *pairing, uint32_t in_new)
{
	return in_new != NO_INDEX && pairing->old_of_new[in_new] != NO_INDEX &&
	       pairing->rules[in_new] == RULE_NONE;
}

static enum of_status measure_distance(const struct pairing *pairing, struct diff_result *result,
				       struct of_error *err)
{
	AUTO_FREE uint32_t *new_ranks = NULL;
	TRY(ALLOCATE(new_ranks, pairing->new_names->list.count, err));
	for (uint32_t in_new = 0, rank = 0; in_new < pairing->new_names->list.count; in_new++)
		if (is_common(pairing, in_new))
			new_ranks[in_new] = rank++;
	AUTO_FREE index_array ranks = {0};
	for (uint32_t in_old = 0; in_old < pairing->old_names->list.count; in_old++) {
		uint32_t in_new = pairing->new_of_old[in_old];
		if (!is_common(pairing, in_new))
			continue;
		uint64_t rank = new_ranks[in_new];
		result->rank_difference +=
			rank > ranks.count ? rank - ranks.count : ranks.count - rank;
		TRY(ARRAY_PUSH(ranks, rank, err));
	}
	if (ranks.count)
		result->distance = result->rank_difference / ((double)ranks.count * ranks.count);
	return count_inversions(&ranks, &result->inverted_pairs, err);
}

/*
 * The names that stayed are a longest rising subsequence of old positions. @lengths gets, by new
 * position, the length of the longest that ends there.
 */
static enum of_status find_lengths(const struct pairing *pairing, uint32_t *lengths,
				   uint32_t *longest, struct of_error *err)
{
	AUTO_FREE index_array lowest_ends = {0}; /* by length, less one */
	for (uint32_t in_new = 0; in_new < pairing->new_names->list.count; in_new++) {
		uint32_t in_old = pairing->old_of_new[in_new];
		if (in_old == NO_INDEX)
			continue;
		size_t shorter = FIRST_WHERE(i, lowest_ends.count, lowest_ends.items[i] >= in_old);
		if (shorter < lowest_ends.count)
			lowest_ends.items[shorter] = in_old;
		else
			TRY(ARRAY_PUSH(lowest_ends, in_old, err));
		lengths[in_new] = shorter + 1;
	}
	*longest = lowest_ends.count;
	return OF_OK;
}

/* Aliases move together, and that is one move. */
static bool is_alias_of_last(const struct diff_result *result, const char *name)
{
	const struct binary *binary = result->new.binary;
	if (!binary || !result->moved.count)
		return false;
	const struct name_use *use = binary_find_name(binary, name);
	const struct name_use *last =
		binary_find_name(binary, result->moved.items[result->moved.count - 1].new_name);
	return use && last && use->function == last->function;
}

static enum of_status find_moves(const struct pairing *pairing, struct diff_result *result,
				 struct of_error *err)
{
	size_t count = pairing->new_names->list.count;
	AUTO_FREE uint32_t *lengths = NULL;
	TRY(ALLOCATE(lengths, count, err));
	uint32_t wanted;
	TRY(find_lengths(pairing, lengths, &wanted, err));
	for (size_t in_new = count; wanted && in_new-- > 0;) {
		if (lengths[in_new] == wanted) {
			lengths[in_new] = 0;
			wanted--;
		}
	}
	for (uint32_t in_new = 0; in_new < count; in_new++)
		if (lengths[in_new] &&
		    !is_alias_of_last(result, pairing->new_names->list.items[in_new].name))
			TRY(ARRAY_PUSH(result->moved, pairing_describe(pairing, in_new), err));
	return OF_OK;
}

enum of_status diff_measure_ranks(const struct pairing *pairing, struct diff_result *result,
				  struct of_error *err)
{
	TRY(measure_distance(pairing, result, err));
	return find_moves(pairing, result, err);
}
