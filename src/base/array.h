/*
 * Growing arrays. A zeroed array is empty, and free(array.items) releases it. `items` is the first
 * member, so AUTO_FREE works on an array variable too.
 */
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include <stdbool.h>

#include "base/memory.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): types and declared names take no parentheses */
#define ARRAY(type)                                                                                \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t count;                                                                      \
		size_t capacity;                                                                   \
	}

/* Declares @item, a pointer to each element in turn. */
#define ARRAY_EACH(item, array)                                                                    \
	for (__auto_type item = (array).items;                                                     \
	     (array).count && item < (array).items + (array).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef ARRAY(uint32_t) index_array;
typedef ARRAY(const char *) text_array;

struct index_span {
	uint32_t first, count;
};

#define ARRAY_RESERVE(array, needed, err)                                                          \
	((needed) <= (array).capacity || array_grow(&(array).items, &(array).capacity, needed,     \
						    sizeof *(array).items)                         \
		 ? OF_OK                                                                           \
		 : FAIL_NO_MEMORY(err))

#define ARRAY_PUSH(array, value, err)                                                              \
	(ARRAY_RESERVE(array, (array).count + 1, err) != OF_OK                                     \
		 ? OF_E_NO_MEMORY                                                                  \
		 : ((array).items[(array).count] = (value), (array).count++, OF_OK))

/* Lengthens the array to at least @length with zeroed items: for tables indexed by a growing id. */
#define ARRAY_EXTEND(array, length, err)                                                           \
	((length) <= (array).count ? OF_OK                                                         \
	 : ARRAY_RESERVE(array, length, err) != OF_OK                                              \
		 ? OF_E_NO_MEMORY                                                                  \
		 : (array_zero_up_to((array).items, &(array).count, length,                        \
				     sizeof *(array).items),                                       \
		    OF_OK))

#define ARRAY_SORT(array, compare)                                                                 \
	array_sort((array).items, (array).count, sizeof *(array).items, compare)

/*
 * A binary search: the first @index below @count for which @condition holds, or else @count. Once
 * it holds, it must hold for every later index.
 */
#define FIRST_WHERE(index, count, condition)                                                       \
	({                                                                                         \
		size_t low_ = 0;                                                                   \
		for (size_t high_ = (count); low_ < high_;) {                                      \
			size_t index = low_ + (high_ - low_) / 2;                                  \
			if (condition)                                                             \
				high_ = index;                                                     \
			else                                                                       \
				low_ = (index) + 1;                                                \
		}                                                                                  \
		low_;                                                                              \
	})

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

bool array_grow(void *items, size_t *capacity, size_t needed, size_t item_size);
void array_zero_up_to(void *items, size_t *count, size_t length, size_t item_size);
/* qsort(), which may not be given the NULL of an empty array. */
void array_sort(void *items, size_t count, size_t item_size,
		int (*compare)(const void *, const void *));

int compare_indexes(const void *a, const void *b);
void indexes_sort_distinct(index_array *indexes);

#endif
