/* A stable sort by integer keys in linear time, for arrays where qsort() shows in a profile. */
#ifndef BASE_KEY_SORT_H
#define BASE_KEY_SORT_H

#include "base/memory.h"

struct keyed_index {
	uint64_t key;
	uint32_t index;
};

enum of_status key_sort(struct keyed_index *items, size_t count, struct of_error *err);
/* The first of the @sorted items whose key is not below @key; @count if there is none. */
size_t key_search(const struct keyed_index *sorted, size_t count, uint64_t key);

#endif
