/* Times, in nanoseconds since some fixed moment. */
#ifndef RUN_CLOCK_H
#define RUN_CLOCK_H

#include <stdint.h>
#include <time.h>

#define NEVER UINT64_MAX
#define MILLISECONDS ((uint64_t)1000000)
#define SECOND (1000 * MILLISECONDS)

static inline uint64_t clock_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SECOND + now.tv_nsec;
}

#endif
