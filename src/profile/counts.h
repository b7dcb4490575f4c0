/* Sums of counts that come from files, where any value can appear. They stop at the largest. */
#ifndef PROFILE_COUNTS_H
#define PROFILE_COUNTS_H

#include <stdint.h>

static inline void count_add(uint64_t *sum, uint64_t amount)
{
	if (__builtin_add_overflow(*sum, amount, sum))
		*sum = UINT64_MAX;
}

static inline uint64_t count_times(uint64_t count, uint64_t factor)
{
	uint64_t product;
	return __builtin_mul_overflow(count, factor, &product) ? UINT64_MAX : product;
}

#endif
