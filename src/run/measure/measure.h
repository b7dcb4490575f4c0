/* Starts two builds in turn, cold and warm, and compares what that cost. */
#ifndef RUN_MEASURE_MEASURE_H
#define RUN_MEASURE_MEASURE_H

#include "analysis/measurement.h"

#define MEASURE_FEWEST_RUNS 3
#define MEASURE_MOST_RUNS 1000

struct measure_request {
	const char *builds[BUILD_COUNT]; /* two programs, or two shared libraries */
	const char *module;		 /* the file name that a library is loaded by, or NULL */
	const char *const *arguments;	 /* for libraries, a whole command. It ends with NULL */
	uint64_t runs;
	bool warm_only;
	const struct warnings *warnings;
	void (*show_progress)(size_t done, size_t total); /* may be NULL */
};

/* Fills in a zeroed @measurement. */
enum of_status measure_builds(const struct measure_request *request,
			      struct measurement *measurement, struct of_error *err);

#endif
