#ifndef PROFILE_TRACE_BINARY_H
#define PROFILE_TRACE_BINARY_H

#include "profile/profile.h"

/*
 * Stands in for a binary that is gone: the functions of the @chosen modules that ran, borrowed from
 * the profile. Those of module @base keep their addresses. Those that only other builds have are
 * laid out behind them.
 */
enum of_status binary_from_traces(const struct profile *profile, const bool *chosen, uint32_t base,
				  struct binary **out, struct of_error *err);

#endif
