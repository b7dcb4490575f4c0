/* How much and how early each trace counts. */
#ifndef JOBS_TRACE_WEIGHTS_H
#define JOBS_TRACE_WEIGHTS_H

#include "profile/profile.h"

/* A weight or a phase for the trace at a path. */
struct trace_setting {
	const char *path;
	uint64_t number;
	bool is_weight;
};

typedef ARRAY(struct trace_setting) trace_setting_array;

struct trace_weight {
	uint64_t weight, phase;
};

struct trace_weights {
	text_array paths; /* the traces that only the settings name, then the others */
	ARRAY(struct trace_weight) traces; /* by path */
};

/* Fills in zeroed @weights. The request that is read with them must have their `paths`. */
enum of_status trace_weights_init(struct trace_weights *weights, const char *const *paths,
				  size_t count, const trace_setting_array *settings,
				  struct of_error *err);
void trace_weights_deinit(struct trace_weights *weights);

/* As profile_read(). Both @profile and @also get the runs with their @weights, if not NULL. */
enum of_status trace_weights_read(const struct trace_weights *weights, struct profile *profile,
				  const struct trace_request *request, struct event_sink *also,
				  struct of_error *err);

#endif
