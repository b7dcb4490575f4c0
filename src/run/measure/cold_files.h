/* The files that a cold start must read from the disk: the build's own, and those of --cold. */
#ifndef RUN_MEASURE_COLD_FILES_H
#define RUN_MEASURE_COLD_FILES_H

#include "analysis/measurement.h"

enum of_status cold_files_evict(const struct measurement *measurement, int build,
				struct of_error *err);

/*
 * Adds to @measurement what a start has read of them since. *@build_was_used is whether that
 * includes the build's own file or, for a tree, any ELF file in it.
 */
enum of_status cold_files_count_reads(struct measurement *measurement, int build,
				      bool *build_was_used, struct of_error *err);

#endif
