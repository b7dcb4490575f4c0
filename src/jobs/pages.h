/* The pages that traces touch in one module, as linked and as an order would make them. */
#ifndef JOBS_PAGES_H
#define JOBS_PAGES_H

#include "analysis/pages.h"
#include "jobs/inputs.h"
#include "order/prediction.h"

struct pages_options {
	struct profile *profile;     /* it must outlive the job */
	const bool *modules;	     /* as in a module_choice, or NULL for the user's pick */
	const struct binary *binary; /* likewise */
	const char *order, *map;     /* or NULL */
	uint64_t page_size;
	const char *blocks; /* the list that goes with the order, or NULL */
};

struct pages_job {
	struct pages_result linked, predicted;
	struct prediction prediction;

	struct module_profile view;
	struct order_inputs inputs;
};

enum of_status pages_job_run(struct pages_job *job, const struct job_context *context,
			     const struct pages_options *options, struct of_error *err);
/* Fails if it may be too good for a gate. With no order, it is that the binary stays as it is. */
enum of_status pages_job_check_prediction(const struct pages_job *job, struct of_error *err);
void pages_job_deinit(struct pages_job *job);

/* For the order of @inputs or, if they have none, the one that `generate` would make. */
enum of_status predict_link(struct prediction *prediction, const struct module_profile *view,
			    const struct order_inputs *inputs, const struct warnings *warnings,
			    struct of_error *err);

#endif
