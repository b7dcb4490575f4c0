#include "base/array.h"

#include <stdlib.h>
#include <string.h>

bool array_grow(void *items, size_t *capacity, size_t needed, size_t item_size)
{
	size_t grown = *capacity ? *capacity * 2 : 8;
	if (grown < needed)
		grown = needed;
	size_t bytes;
	if (__builtin_mul_overflow(grown, item_size, &bytes))
		return false;
	void *memory;
	memcpy(&memory, items, sizeof memory);
	memory = realloc(memory, bytes);
	if (!memory)
		return false;
	/* Not for an array that doubles: the advice splits its mapping, so realloc() would copy. */
	if (*capacity == 0)
		memory_expect_use(memory, bytes);
	memcpy(items, &memory, sizeof memory);
	*capacity = grown;
	return true;
}

void array_zero_up_to(void *items, size_t *count, size_t length, size_t item_size)
{
	memset((char *)items + *count * item_size, 0, (length - *count) * item_size);
	*count = length;
}

void array_sort(void *items, size_t count, size_t item_size,
		int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(items, count, item_size, compare);
}

int compare_indexes(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void indexes_sort_distinct(index_array *indexes)
{
	ARRAY_SORT(*indexes, compare_indexes);
	size_t kept = 0;
	ARRAY_EACH (index, *indexes)
		if (!kept || indexes->items[kept - 1] != *index)
			indexes->items[kept++] = *index;
	indexes->count = kept;
}
