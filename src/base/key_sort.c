#include "base/key_sort.h"

#include <string.h>

#include "base/array.h"

enum {
	DIGIT_BITS = 11,
	DIGITS = 1 << DIGIT_BITS
};

static void sort_by_digit(const struct keyed_index *from, struct keyed_index *to, size_t count,
			  unsigned shift)
{
	size_t starts[DIGITS + 1] = {0};
	for (size_t i = 0; i < count; i++)
		starts[(from[i].key >> shift) % DIGITS + 1]++;
	for (size_t digit = 1; digit < DIGITS; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

enum of_status key_sort(struct keyed_index *items, size_t count, struct of_error *err)
{
	uint64_t varying_bits = 0;
	for (size_t i = 1; i < count; i++)
		varying_bits |= items[i].key ^ items[0].key;
	AUTO_FREE struct keyed_index *spare = NULL;
	TRY(ALLOCATE(spare, count, err));
	struct keyed_index *from = items, *to = spare;
	for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
		if ((varying_bits >> shift) % DIGITS == 0)
			continue;
		sort_by_digit(from, to, count, shift);
		struct keyed_index *sorted = to;
		to = from;
		from = sorted;
	}
	if (from != items)
		memcpy(items, from, count * sizeof *items);
	return OF_OK;
}

size_t key_search(const struct keyed_index *sorted, size_t count, uint64_t key)
{
	return FIRST_WHERE(i, count, sorted[i].key >= key);
}
