/* Traces to an order, or to a call graph, for one module. */
#ifndef JOBS_GENERATE_H
#define JOBS_GENERATE_H

#include "jobs/inputs.h"
#include "jobs/trace_weights.h"
#include "order/ordering.h"

/* All but `traces` may be zero. */
struct generate_options {
	const struct trace_request *traces;
	const struct trace_weights *weights;
	const char *algorithm, *old_binary;
	text_array first, left_out; /* paths of lists of functions */
	uint64_t budget, holdout;
	bool wants_call_graph; /* in place of an order */
};

struct generate_job {
	struct module_profile view;
	struct ordering ordering;

	const struct warnings *warnings;
	struct binary *old_binary;
	struct profile profile;
	function_edge_array edges;
	index_array left_out;
	bool is_call_graph;
};

enum of_status generate_job_run(struct generate_job *job, const struct job_context *context,
				const struct generate_options *options, struct of_error *err);
/* @linker and @map_path may be NULL. */
enum of_status generate_job_write(const struct generate_job *job, const char *linker,
				  const char *map_path, FILE *file, struct of_error *err);
void generate_job_deinit(struct generate_job *job);

#endif
