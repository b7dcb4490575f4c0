/* Times, in nanoseconds since some fixed moment. */
#ifndef RUN_CLOCK_H
#define RUN_CLOCK_H

#include <signal.h>
#include <stdbool.h>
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

/* Takes one of the blocked @signals. Gives false if none has come by @deadline. */
static inline bool clock_await_signal(const sigset_t *signals, uint64_t deadline, siginfo_t *out)
{
	if (deadline == NEVER)
		return sigwaitinfo(signals, out) > 0;
	uint64_t now = clock_now(), left = deadline > now ? deadline - now : 0;
	struct timespec timeout = {.tv_sec = left / SECOND, .tv_nsec = left % SECOND};
	return sigtimedwait(signals, out, &timeout) > 0;
}

#endif
