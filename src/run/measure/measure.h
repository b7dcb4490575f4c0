/* Starts two builds in turn, cold and warm, and compares what that cost. */
#ifndef RUN_MEASURE_MEASURE_H
#define RUN_MEASURE_MEASURE_H

#include "analysis/measurement.h"

#define MEASURE_FEWEST_RUNS 3
#define MEASURE_MOST_RUNS 1000

struct measure_request {
	const char *builds[BUILD_COUNT]; /* programs, shared libraries or install trees */
	const char *module;		 /* the file name that a library is loaded by, or NULL */
	struct scenario scenario; /* for libraries and trees, its arguments are a whole command */
	double timeout;		  /* in seconds, or 0 */
	uint64_t runs;
	uint64_t most_runs; /* while a loss is in doubt, `runs` more are made, up to this many */
	bool warm_only;
	bool is_gate; /* runs that seem not to do their work are an error, and not a warning */
	const struct warnings *warnings;
	void (*show_progress)(size_t done, size_t total); /* may be NULL */
};

/* Fills in a zeroed @measurement. */
enum of_status measure_builds(const struct measure_request *request,
			      struct measurement *measurement, struct of_error *err);

#endif
