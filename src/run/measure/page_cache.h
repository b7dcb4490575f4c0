/* One file's place in the kernel's page cache. None of this needs root. */
#ifndef RUN_MEASURE_PAGE_CACHE_H
#define RUN_MEASURE_PAGE_CACHE_H

#include "analysis/measurement.h"

/* Drops the file from the cache, and fails unless it can confirm that every page is gone. */
enum of_status page_cache_evict(const char *path, struct of_error *err);

/* Replaces what @residency held. */
enum of_status page_cache_inspect(const char *path, struct residency *residency,
				  struct of_error *err);
size_t residency_count(const struct residency *residency);
void residency_deinit(struct residency *residency);

#endif
