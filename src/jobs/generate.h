/* Traces to an order, or to a call graph, for one module. */
#ifndef JOBS_GENERATE_H
#define JOBS_GENERATE_H

#include "jobs/blocks.h"
#include "jobs/inputs.h"
#include "jobs/trace_weights.h"
#include "order/data.h"
#include "order/ordering.h"

/* All but `traces` may be zero. */
struct generate_options {
	const struct trace_request *traces;
	const struct trace_weights *weights;
	const char *algorithm, *old_binary;
	text_array first, left_out; /* paths of lists of functions */
	uint64_t budget, holdout;
	bool wants_call_graph; /* in place of an order */
	bool wants_blocks;     /* beside it */
};

/* A file that --first or --leave-out names. */
struct named_functions {
	struct order *list;
	bool go_first;
	struct id_table found; /* its names that some module has had so far */
};

/* What is read once, however many modules are ordered. */
struct generate_source {
	struct profile profile;
	struct call_edges calls;
	bool has_calls;
	ARRAY(struct named_functions) lists;
	bool has_only_traces; /* for some module, there was no binary to look the lists up in */
};

enum of_status generate_source_read(struct generate_source *source,
				    const struct generate_options *options, struct of_error *err);
void generate_source_deinit(struct generate_source *source);

struct generate_job {
	struct module_profile view;
	struct ordering ordering;
	struct resolved_data data;
	struct blocks_job blocks;

	const struct warnings *warnings;
	struct binary *old_binary;
	struct generate_source own_source;
	function_edge_array edges;
	index_array left_out;
	bool is_call_graph;
};

enum of_status generate_job_run(struct generate_job *job, const struct job_context *context,
				const struct generate_options *options, struct of_error *err);

/*
 * The same in steps, for several modules. @choice has `binary` and `modules`, and @source must
 * outlive the job. After the last module, generate_job_warn_of_lists() names what none of them had.
 */
enum of_status generate_job_run_on(struct generate_job *job, const struct job_context *context,
				   const struct generate_options *options,
				   struct generate_source *source, struct module_choice choice,
				   struct of_error *err);
enum of_status generate_job_warn_of_lists(const struct generate_job *job,
					  const struct generate_source *source,
					  struct of_error *err);

/* @linker and @map_path may be NULL. */
enum of_status generate_job_write(const struct generate_job *job, const char *linker,
				  const char *map_path, FILE *file, struct of_error *err);
void generate_job_deinit(struct generate_job *job);

#endif
